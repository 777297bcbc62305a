"""Leaderboards, the ranking, profiles, histories and diffs.

Most results are written straight into the database, so that their scores are known. Each test has
a device of its own, and so boards of its own.
"""

import html
import json
import re
import sqlite3
from contextlib import closing

import pytest

from harness import Judge
from serving import NEGATE, NEGATE_SLOWLY, Client, Server, add_negate
from teaching import Course


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    judge = Judge(tmp_path_factory.mktemp("standings"))
    judge.write("problems/tuned.cu", NEGATE)
    with Server(judge, "--problems", add_negate(judge, "par: tuned.cu\n")) as server:
        yield server


class Card:
    """A made-up GPU, and the results that it has given."""

    def __init__(self, server, name):
        self.server = server
        self.name = name

    def add(self, user, score, problem="negate", source="// empty\n", run=None):
        """Stores a graded submission, wrong if it has no score, and returns its id."""
        verdict = "accepted" if score else "wrong_answer"
        board = Client(self.server).get(f"/api/problems/{problem}/leaderboard").json
        version = board.get("version", "")
        result = {"verdict": verdict, "device": {"kind": "gpu", "name": self.name},
                  **({"score": {"value": score, "unit": "us"}} if score else {})}

        with closing(sqlite3.connect(self.server.database, timeout=60)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("INSERT OR IGNORE INTO users (name, role) VALUES (?, 'student')",
                             [user])
            number = database.execute(
                "INSERT INTO submissions"
                " (user_id, problem, file_name, status, verdict, device, score, run,"
                "  problem_version)"
                " SELECT id, ?, '<i>.cu', 'done', ?, ?, ?, ?, ? FROM users WHERE name = ?",
                [problem, verdict, self.name, score, run, version, user]).lastrowid
            database.execute("INSERT INTO sources VALUES (?, ?)", [number, source])
            database.execute("INSERT INTO results VALUES (?, ?)", [number, json.dumps(result)])
            if score:
                database.execute("INSERT OR IGNORE INTO boards (problem, device, version, unit)"
                                 " VALUES (?, ?, ?, 'us')", [problem, self.name, version])
                database.execute(
                    "INSERT INTO bests SELECT boards.id, user_id, s.id, score"
                    " FROM submissions AS s JOIN boards USING (problem, device) WHERE s.id = ?"
                    " ON CONFLICT DO UPDATE SET submission_id = excluded.submission_id,"
                    " score = excluded.score WHERE excluded.score < score", [number])
        return number

    def set_par(self, score):
        self.server.par("negate")
        self.server.query(
            f"INSERT INTO pars SELECT problem, '{self.name}', problem_version, source, {score},"
            " 'us', '' FROM pars WHERE problem = 'negate' AND device = 'emulator'")

    def get(self, path, client=None, query=""):
        return (client or Client(self.server)).get(f"{path}?device={self.name}{query}")


@pytest.fixture
def card(server, request):
    return Card(server, re.sub(r"\W", "_", request.node.name))


def rows(page):
    """The text of each cell of each row in a page's table."""
    assert page.status == 200, page.text
    body = page.text.partition("<tbody>")[2]
    return [[" ".join(html.unescape(re.sub(r"<[^>]*>", "", cell)).split())
             for cell in re.findall(r"<td[^>]*>(.*?)</td>", row, re.DOTALL)]
            for row in re.findall(r"<tr.*?</tr>", body, re.DOTALL)]


def test_the_figures_shown_explain_the_order(server, card):
    for user, score in [("slower", 2650.61), ("tied-first", 2650.6), ("tied-later", 2650.6)]:
        card.add(user, score)
    expected = [["1", "tied-first", "2,650.60 µs"], ["2", "tied-later", "2,650.60 µs"],
                ["3", "slower", "2,650.61 µs"]]
    printed = server.judge.run("leaderboard", "negate", "--device", card.name).stdout

    assert [row[:3] for row in rows(card.get("/problems/negate/leaderboard"))] == expected
    assert re.findall(r"(\d) +(\S+) +(\S+ µs)", printed) == list(map(tuple, expected))


def test_par_and_ones_own_row_keep_their_places_on_every_page(server, card):
    def ranks(offset):
        page = card.get("/problems/negate/leaderboard", student, f"&offset={offset}")
        assert page.text.count('<tr class="own">') == 1
        return [row[0] for row in rows(page)]

    def span(first, last):
        return [str(rank) for rank in range(first, last + 1)]

    student = server.user()
    for rank in range(1, 111):
        card.add(student.name if rank == 70 else f"entrant{rank}", 100 + rank)
    card.set_par(103)

    assert ranks(0) == ["1", "2", "Par", *span(3, 50), "⋮", "70"]
    assert ranks(50) == ["Par", "⋮", *span(51, 100)]
    assert ranks(100) == ["Par", "⋮", "70", "⋮", *span(101, 110)]
    assert card.get("/problems/negate/leaderboard").text.count("beats par") == 2
    assert "offset=50#you" in card.get("/problems/negate/leaderboard", student).text
    assert "ends before" in card.get("/problems/negate/leaderboard", query="&offset=110").text
    assert card.get("/api/problems/negate/leaderboard", student).json["own"]["rank"] == 70


@pytest.mark.parametrize("scores", [[5, 5, 5], [0.01, 7, 1e7], [*range(10, 70), 1e6]],
                         ids=["equal", "wide", "straggler"])
def test_the_distribution_counts_everyone_once(card, scores):
    for number, score in enumerate(scores):
        card.add(f"entrant{number}", score)
    page = card.get("/problems/negate/leaderboard").text

    assert sum(map(int, re.findall(r": (\d+) of \d+</title>", page))) == len(scores)
    assert not re.search(r'="-?(nan|inf)|style=', page)


def test_the_ranking_sums_points_and_follows_new_results(server, card):
    def ranking():
        return [(entry["user"], entry["points"], entry["solved"], entry["firsts"])
                for entry in card.get("/api/ranking").json["entries"]]

    student = server.user()
    card.add("one-fast", 10)
    card.add("two-slow", 20)
    card.add("two-slow", 30, "relu")
    card.add(student.name, 10)
    card.add(student.name, 1, "withdrawn")
    assert ranking() == [("two-slow", 160, 2, 1), ("one-fast", 100, 1, 1),
                         (student.name, 100, 1, 0)]

    card.add(student.name, 10, "relu")
    assert ranking() == [(student.name, 200, 2, 1), ("two-slow", 106.6, 2, 0),
                         ("one-fast", 100, 1, 1)]

    last = card.get("/api/ranking", student, "&offset=2&limit=1").json
    assert ([entry["rank"] for entry in last["entries"]], last["own"]["rank"]) == ([3], 1)
    assert [row[:3] for row in rows(card.get("/ranking", student))][:2] == [
        ["1", f"{student.name} you", "200.0"], ["2", "two-slow", "106.6"]]


def test_emulated_and_gpu_results_never_mix(server, card):
    student = server.user()
    on_card = card.add(student.name, 12.5)
    emulated = student.done(student.submit(NEGATE_SLOWLY))

    for path in ["/problems/negate/leaderboard", f"/users/{student.name}"]:
        assert "µs" not in student.get(path).text and "odelled cycles" in student.get(path).text
        assert "cycles" not in card.get(path, student).find(r"<main.*?>(.*)</main>")

    profile = student.get(f"/api/users/{student.name}").json
    assert [best["score"] for best in profile["bests"]] == [emulated["result"]["score"]]
    assert profile["overall"]["solved"] == 1
    assert student.get("/problems/negate/history").text.count("<circle") == 1
    assert "× as" not in student.get(f"/diff?from={on_card}&to={emulated['id']}").text


def test_a_profile_shows_only_what_the_boards_show(server, card):
    student, unranked = server.user(), server.user()
    card.add("entrant1", 10)
    best = card.add(student.name, 40)
    card.add(student.name, None, "relu")
    card.add(unranked.name, None)
    profile = card.get(f"/api/users/{student.name.upper()}").json

    assert (profile["user"], profile["overall"]["rank"]) == (student.name, 2)
    assert [{**entry, "created_at": None} for entry in profile["bests"]] == [
        {"problem": "negate", "rank": 2, "total": 2, "submission": best, "created_at": None,
         "points": 40, "score": {"value": 40, "unit": "us"}}]
    assert "/submissions/" not in card.get(f"/users/{student.name}").text
    assert f"/submissions/{best}" in card.get(f"/users/{student.name}", student).text

    assert student.get(f"/users/{unranked.name}").status == 404
    assert "Nothing solved" in unranked.get(f"/users/{unranked.name}").text


@pytest.fixture
def assign(server):
    """Puts softmax in an assignment, for the length of the test."""
    course = Course(server, server.user("instructor"))
    made = []

    def assign(**members):
        made.append(course.assign([{"problem": "softmax"}], **members))
        return course.instructor

    yield assign
    for path in made:
        assert course.instructor.request("DELETE", path).status < 300


def test_an_anonymous_board_names_only_the_viewer_in_every_version(server, card, assign):
    student = server.user()
    card.add("rival", 11.25, "softmax")
    card.add("another-rival", 33, "softmax")
    own = card.add(student.name, 22, "softmax")
    staff = assign(leaderboard="anonymous")
    board = "/problems/softmax/leaderboard"

    def check(query):
        answer = card.get(f"/api{board}", student, query).json
        page = card.get(board, student, query)

        assert answer["privacy"] == "anonymous" and answer["own"]["rank"] == 2
        assert [(entry["user"], entry["submission"], bool(entry["created_at"]))
                for entry in answer["entries"]] == [
            (None, None, False), (student.name, own, True), (None, None, False)]
        assert rows(page)[0] == ["1", "Anonymous", "11.25 µs", "1.00", "", ""]
        assert "rival" not in page.text and "Distribution" in page.text
        assert not re.search('rival|class="own"|/submissions/', card.get(board, query=query).text)
        assert rows(card.get(board, staff, query))[0][1] == "rival"

    check("")
    printed = server.judge.run("leaderboard", "softmax", "--device", card.name, "--server",
                               server.url, environment={"JUDGE_TOKEN": student.token}).stdout
    assert re.search(r"1 +\(anonymous\) +11.25 µs *\n", printed) and "rival" not in printed

    server.query(f"UPDATE boards SET version = 'old' WHERE device = '{card.name}'")
    check("&version=old")


def test_a_hidden_board_shows_nothing_of_others(server, card, assign):
    student = server.user()
    for user, score in [("rival", 11.25), ("another-rival", 33), (student.name, 22)]:
        card.add(user, score, "softmax")
    assert "offset=0#you" in card.get("/problems/softmax/history", student).text

    assign(leaderboard="anonymous")
    staff = assign(leaderboard="hidden")
    board = card.get("/api/problems/softmax/leaderboard", student).json
    page = card.get("/problems/softmax/leaderboard", student).text
    history = card.get("/problems/softmax/history", student).text

    assert (board["privacy"], board["entries"], board["own"]) == ("hidden", [], None)
    assert board["total"] == board["versions"][0]["total"] == 0
    assert "leaderboard hidden" in page and not re.search(r"rival|11\.25|Distribution", page)
    assert "22.00" in history and "#you" not in history
    assert card.get("/api/problems/softmax/leaderboard", staff).json["total"] == 3

    path = f"/api/submissions/{student.get('/api/submissions').json['submissions'][0]['id']}"
    assert [student.get(path).json[key] for key in ("rank", "standing")] == [None, None]
    assert staff.get(path).json["rank"] == 2


@pytest.mark.parametrize("members, withheld", [
    ({"leaderboard": "anonymous"}, 1), ({"leaderboard": "hidden"}, 1),
    ({"opens_at": "2099-01-01 00:00", "due_at": "2099-01-02 00:00"}, 0),
], ids=["anonymous", "hidden", "unopened"])
def test_a_problem_that_is_kept_back_counts_for_staff_alone(card, assign, members, withheld):
    def points(client):
        return [(entry["user"], entry["points"])
                for entry in card.get("/api/ranking", client).json["entries"]]

    only = f"only-{card.name[-10:]}"
    card.add(only, 10, "softmax")
    card.add("both", 20, "softmax")
    card.add("both", 5)
    everything = [("both", 160), (only, 100)]
    assert points(None) == everything

    staff = assign(**members)
    for _ in range(2):
        assert (points(None), points(staff)) == ([("both", 100)], everything)

    profile = card.get("/api/users/both").json
    assert [best["problem"] for best in profile["bests"]] == ["negate"]
    assert (profile["overall"]["points"], profile["withheld"]) == (100, withheld)
    assert '/problems/softmax"' not in card.get("/users/both").text
    assert ("left out" in card.get("/ranking").text) == bool(withheld)
    assert card.get(f"/users/{only}").status == 404
    assert card.get(f"/users/{only}", staff).status == 200


def test_a_history_is_ones_own_in_pages_and_without_runs(server, card):
    def listed(query):
        reply = student.get(f"/api/submissions?{query}").json
        return [submission["id"] for submission in reply["submissions"]], reply["next"]

    student = server.user()
    assert listed("") == ([], None) and "not submitted" in student.get("/history").text
    assert "Submit your first" in student.get("/problems/negate/history").text

    first, other = card.add(student.name, 30), card.add(student.name, 5, "relu")
    card.add(student.name, None, run="{}")
    card.add("entrant1", 1)
    wrong, last = card.add(student.name, None), card.add(student.name, 20)

    assert listed("problem=&limit=2") == ([last, wrong], wrong)
    assert listed(f"limit=2&before={wrong}") == ([other, first], None)
    assert listed("problem=negate") == ([last, wrong, first], None)

    newest, failed = student.get("/api/submissions?limit=2").json["submissions"]
    assert newest.pop("created_at").endswith("Z") and failed["score"] is None
    assert newest == {"id": last, "problem": "negate", "file_name": "<i>.cu", "status": "done",
                      "verdict": "accepted", "device": card.name, "model": None,
                      "outdated": False, "score": {"value": 20, "unit": "us"}}

    page = card.get("/problems/negate/history", student)
    assert [row[2:4] for row in rows(page)] == [
        [str(last), "Accepted 20.00 µs best"], [str(wrong), "Wrong answer"],
        [str(first), "Accepted 30.00 µs"]]
    assert (page.text.count("<circle"), page.text.count("plot-failure")) == (2, 1)
    assert "<i>" not in page.text and len(rows(student.get("/history"))) == 4


def test_older_attempts_are_a_link_away(server, card):
    student = server.user()
    oldest, *_ = [card.add(student.name, 9) for _ in range(21)]
    older = student.get("/history").find(r'rel="next" href="([^"]*)"')

    assert [row[0] for row in rows(student.get(f"/history{older}"))] == [str(oldest)]


def test_a_diff_starts_from_the_previous_attempt_and_stays_text(server, card):
    student = server.user()
    first = card.add(student.name, 30, source="same\n<b>old</b>\n")
    card.add(student.name, None, source="a run\n", run="{}")
    card.add(student.name, 1, "relu")
    second = card.add(student.name, 10, source="same\r\n<script>new\r\n")
    page = student.get(f"/diff?to={second}")

    assert rows(page) == [["1", "1", "", "same"], ["2", "", "−", "<b>old</b>"],
                          ["", "2", "+", "<script>new"]]
    assert "3.00× as fast" in page.text and "<script>new" not in page.text
    assert "3.00× as slow" in student.get(f"/diff?from={second}&to={first}").text
    assert "no earlier attempt" in student.get(f"/diff?to={first}").text
    assert "same lines" in student.get(f"/diff?from={first}&to={first}").text


def test_a_diff_is_for_the_owner_of_both_and_the_staff(server, card):
    owner, other = server.user(), server.user()
    secret, own = card.add(owner.name, 1, source="secret\n"), card.add(other.name, 2)

    for query in [f"to={secret}", f"from={secret}&to={own}", f"from={own}&to={secret}"]:
        refused = other.get(f"/diff?{query}")
        assert refused.status == 403 and "secret" not in refused.text
    assert "secret" in server.user("instructor").get(f"/diff?from={own}&to={secret}").text


def test_a_diff_of_the_largest_sources_says_what_it_leaves_out(server, card):
    student = server.user()
    card.add(student.name, None, source="a\nb\n" * 65536)
    last = card.add(student.name, None, source="b\nb\nc\nc\n" * 32768)
    page = student.get(f"/diff?to={last}")

    assert "differ too much" in page.text and "Only the first 3000 rows" in page.text
    assert len(rows(page)) == 3000


def test_mistakes_name_their_cause(server):
    student = server.user()

    for path, status, cause in [
        ("/diff", 400, "is missing"),
        ("/diff?to=x", 400, "number"),
        ("/diff?to=999999", 404, "no submission 999999"),
        ("/users/%3Cb%3E", 404, "&lt;b&gt;"),
        ("/ranking?offset=-1", 400, "offset"),
        ("/problems/negat/history", 404, "negate"),
        ("/api/ranking?limit=0", 400, "limit"),
        ("/api/users/nobody", 404, "nobody"),
        ("/api/submissions?problem=negat", 404, "negate"),
        ("/api/submissions?before=x", 400, "before"),
    ]:
        reply = student.get(path)
        assert reply.status == status and cause in reply.text, path

    for path in ["/history", "/problems/negate/history", "/diff?to=1", "/api/submissions"]:
        assert Client(server).get(path).status == 401
    assert "on &lt;b&gt; yet" in student.get("/ranking?device=%3Cb%3E").text
