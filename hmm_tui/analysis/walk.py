"""A walk through a trellis in its algorithm's order: each cell, the ending, then the trace back."""

from typing import Literal

from hmm_tui.analysis.trellis_steps import TrellisTable, Values

Phase = Literal["filling", "ending", "tracing", "done"]


class Walk:
    """It starts at its end, with the whole table in view. A row is an index into `table.rows`."""

    def __init__(self, table: TrellisTable, position: int, label: int) -> None:
        self.table = table
        self._steps, self._rows = len(table.decoding), len(table.labels)
        self._cells = self._steps * self._rows
        self._has_ending = table.values in (Values.VITERBI, Values.FORWARD)
        tracing = self._steps - 1 if table.values is Values.VITERBI else 0
        self.length = self.step = self._cells + self._has_ending + tracing
        self.position, self.row = position, table.rows.index(label)

    @property
    def label(self) -> int:
        return self.table.rows[self.row]

    @property
    def phase(self) -> Phase:
        if self.step == self.length:
            return "done"
        if self.step < self._cells:
            return "filling"
        return "ending" if self.step == self._cells else "tracing"

    def advance(self, steps: int) -> None:
        """Advancing from the end starts the walk again."""
        if self.phase == "done" and steps > 0:
            self._go(0)
        else:
            self._go(max(0, min(self.step + steps, self.length)))

    def advance_column(self) -> None:
        if self.phase == "done":
            self._go(self._rows - 1)
        elif self.step + 1 < self._cells:
            self._go(((self.step + 1) // self._rows + 1) * self._rows - 1)
        else:
            self.advance(1)

    def finish(self) -> None:
        self.step = self.length

    def point_at(self, position: int, row: int) -> None:
        """While the table is being filled, this fills it up to that cell."""
        self.position = max(0, min(position, self._steps - 1))
        self.row = max(0, min(row, self._rows - 1))
        is_filling = self.phase == "filling"
        self.step = self._step_that_fills(self.position, self.row) if is_filling else self.length

    def is_filled(self, position: int, row: int) -> bool:
        return self._step_that_fills(position, row) <= self.step

    def is_traced(self, position: int) -> bool:
        """Whether the best path is known at this position yet."""
        is_tracing = self.table.values is Values.VITERBI and self.step >= self._cells
        return self.phase == "done" or (is_tracing and position >= self.position)

    def _step_that_fills(self, position: int, row: int) -> int:
        return self._in_order(position) * self._rows + row

    def _in_order(self, position: int) -> int:
        """A position's place in the order of filling, and the reverse."""
        return self._steps - 1 - position if self.table.values is Values.BACKWARD else position

    def _go(self, step: int) -> None:
        self.step = step
        if step < self._cells:
            self.position, self.row = self._in_order(step // self._rows), step % self._rows
        elif step < self.length:
            self.position = self._steps - 1 - (step - self._cells)
            self.row = self.table.rows.index(int(self.table.decoding.labels[self.position]))
