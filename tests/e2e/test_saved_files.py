"""Files as people save them grade like clean ones, on the command line and by upload."""

import pytest

from serving import NEGATE, Server, add_negate

CRLF = NEGATE.replace("\n", "\r\n")
CHINESE = "// 取负数\n" + NEGATE
JAPANESE = "// 符号を反転する機能\n" + NEGATE
GERMAN = "// Größe, Länge, café, éléments\n" + NEGATE
MACRO = "#define MINUS(x)\xa0\\\n    (-(x))\n" + NEGATE.replace("-x[i]", "MINUS(x[i])")

# The bytes, and the text that they stand for.
FORMS = {
    "bom": (NEGATE.encode("utf-8-sig"), NEGATE),
    "crlf": (CRLF.encode(), CRLF),
    "doubled cr": (NEGATE.replace("\n", "\r\r\n").encode(), CRLF),
    "cr": (NEGATE.replace("\n", "\r").encode(), NEGATE),
    "ctrl-z": (CRLF.encode() + b"\x1a", CRLF),
    "no final newline": (NEGATE.rstrip().encode(), NEGATE.rstrip()),
    "utf-16": (CHINESE.encode("utf-16"), CHINESE),
    "utf-16-le with no mark": (CHINESE.encode("utf-16-le"), CHINESE),
    "utf-16-be with no mark": (CHINESE.encode("utf-16-be"), CHINESE),
    "gbk": (CHINESE.encode("gbk"), CHINESE),
    "shift jis with a backslash's byte": (JAPANESE.encode("shift_jis"), JAPANESE),
    "latin-1": (GERMAN.encode("latin-1"), GERMAN),
    "a macro in latin-1": (MACRO.encode("latin-1"), MACRO.replace("\xa0", " ")),
    "non-breaking spaces": (NEGATE.replace(" ", "\xa0").encode(), NEGATE),
    "non-breaking spaces in latin-1": (NEGATE.replace(" ", "\xa0").encode("latin-1"), NEGATE),
    "zero-width spaces": (NEGATE.replace("(", "\u200b(").encode(), NEGATE),
    "curly quotes": (NEGATE.replace('"C"', "“C”").encode(), NEGATE),
}


def test_each_form_is_stored_as_the_text_that_it_stands_for(judge):
    with Server(judge, "--problems", add_negate(judge)) as server:
        student = server.user()
        browser = server.browser(student)
        judge.environment["JUDGE_TOKEN"] = student.token

        for form, (saved, text) in FORMS.items():
            uploaded = browser.post_solution("negate", file=("Negate (1).cu", saved))
            sent = judge.run("submit", judge.write("Negate (1).cu", saved), "--no-wait")

            for page in [uploaded.headers["Location"], sent.stdout.strip()]:
                number = page.rpartition("/")[2]
                assert student.get(f"/api/submissions/{number}/source").text == text, form


@pytest.mark.parametrize("saved", [
    MACRO.encode("latin-1"),
    "// 运算昞\r\n".encode("gbk") + CRLF.replace(" ", "\xa0").rstrip().encode("latin-1"),
    "// λ\n".encode() + GERMAN.encode("latin-1"),
    b"\xef\xbb\xbf// caf\xe9\n" + NEGATE.encode(),
    b"// Gr\xf6\xdfe, L\xe4nge\n" + NEGATE.replace(" ", "\xa0", 1).encode(),
    ("// 加\n" + NEGATE.replace(" ", "\u3000", 1)).encode("gbk"),
], ids=["a macro goes on after a non-breaking space", "a comment ends in a backslash's byte",
        "comments in two encodings", "a byte order mark and latin-1",
        "a pasted space and latin-1", "a wide space in gbk"])
def test_an_awkward_file_is_accepted(judge, saved):
    result = judge.test(judge.write("Negate (1).cu", saved), "--problems", add_negate(judge))

    assert (result["problem"], result["verdict"]) == ("negate", "accepted")


@pytest.mark.parametrize("name, saved, cause", [
    ("relu.cu", "{\\rtf1\\ansi int x;}", "rich text"),
    ("relu.cu", "\xa0\u200b\n", "empty"),
    ("matmul_relu.cu", NEGATE, "-p: matmul, relu\n"),
    ("sofmax.cu", NEGATE, 'did you mean "softmax"'),
])
def test_what_cannot_be_graded_is_refused_with_its_cause(judge, name, saved, cause):
    done = judge.run("test", judge.write(name, saved))

    assert done.returncode == 2 and cause in done.stderr
