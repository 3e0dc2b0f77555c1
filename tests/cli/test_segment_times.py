import csv

DAYS = [f"2024-03-0{day}" for day in range(1, 7)]


def test_segments_in_a_pipe_have_their_times(run):
    rows = [f"{day},{angle}\n" for day, angle in zip(DAYS, [10.5] * 4 + [95.5] * 2, strict=True)]
    for ordered in (rows, rows[::-1]):
        table = "date,knee_angle\n" + "".join(ordered)
        out = run("decode", "-m", "knee", "--segments", stdin=table).out
        found = [(row["from_time"], row["to_time"]) for row in csv.DictReader(out.splitlines())]
        assert found == [(DAYS[0], DAYS[3]), (DAYS[4], DAYS[5])]
    [found] = run("decode", "-m", "knee", "--segments", "--json", stdin=table).objects
    assert found["segments"][1]["from_time"] == DAYS[4]


def test_segments_with_no_clock_have_none(run):
    out = run("decode", "slow fast", "-m", "activity", "--segments").out
    assert out.startswith("sequence,state,from,to,frames,confidence\n")
