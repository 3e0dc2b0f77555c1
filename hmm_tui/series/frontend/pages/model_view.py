"""A series model, or one class's HMM, on the Model page."""

from dataclasses import replace
from functools import partial

from hmm_tui.series.classes import ClassModel
from hmm_tui.series.frontend.pages import tools
from hmm_tui.series.frontend.pages.state_card import facts_of, state_card
from hmm_tui.series.model import SeriesModel
from hmm_tui.views.pages.host import Tool
from hmm_tui.views.pages.model import ModelView


def view_states(model: SeriesModel) -> ModelView:
    facts = facts_of(model.hmm.chain)
    return ModelView(
        "Transitions, %: row → column",
        model.states,
        lambda state, width: state_card(model, state, facts, width),
        model.hmm.transitions,
        sample=partial(tools.ask_for_sample, model),
        forecast=partial(tools.ask_for_forecast, model),
        list_tools=lambda state: [
            Tool("Rename this state", partial(tools.rename_state, model, state))
        ],
    )


def view_class(model: ClassModel, index: int) -> ModelView:
    return replace(
        view_states(model.models[index]),
        title=f"Class {model.classes[index]} · transitions, %",
        hmms=len(model.classes),
        list_tools=lambda state: (),
    )
