from hmm_tui.jobs.kinds import Kind

_JOBS = "tests.cli.toy.frontend.jobs"

KINDS = (
    Kind(
        noun="a model of levels",
        plural="models of levels",
        model="tests.cli.toy.model:LevelModel",
        record_key="levels",
        is_foreign_file=lambda head: head.startswith(b"LEVELS\n"),
        parts={
            "read_foreign_file": f"{_JOBS}:read_levels",
            "suits": f"{_JOBS}:judge_inputs",
            "train": f"{_JOBS}:train",
            "decode": f"{_JOBS}:decode",
            "show": f"{_JOBS}:show",
            "evaluate": f"{_JOBS}:evaluate",
            "eval": "hmm_tui.views.assessment:report_assessment",
        },
    ),
)
