import random

from autoclawd.app.domain.diffs import FileDiff
from autoclawd.ui.dashboard.activity import brief
from autoclawd.ui.dashboard.review.rows import DiffLayout, DiffRowKind, comment_on, describe, rows_of, shown_files
from autoclawd.ui.dashboard.review.words import changed_words
from tests.ui.values import change

HEAD = "diff --git a/app.py b/app.py\n--- a/app.py\n+++ b/app.py\n"


def shown(patch, **fields):
    return shown_files([FileDiff(change(**fields), patch)])[0]


def rows(patch, columns=80, is_split=False, **fields):
    return [describe(row) for row in rows_of(shown(patch, **fields), DiffLayout(columns, is_split))][:-1]


def test_lines_have_their_numbers_and_what_a_patch_skips_is_counted():
    file = shown(f"{HEAD}@@ -12,2 +12,3 @@\n kept\n-old\n+new\n+more\n@@ -20 +21 @@\n-a\n+b\n")
    assert [(line.old, line.new, line.text) for line in file.lines] == [
        (None, None, "⋯ 11 unchanged lines"),
        (12, 12, "kept"),
        (13, None, "old"),
        (None, 13, "new"),
        (None, 14, "more"),
        (None, None, "⋯ 6 unchanged lines"),
        (20, None, "a"),
        (None, 21, "b"),
    ]


def test_a_line_that_looks_like_a_header_is_still_a_line():
    assert rows(f"{HEAD}@@ -1 +1 @@\n--- old\n+++ new\n")[1:] == ["- -- old", "+ ++ new"]


def test_a_long_line_wraps_so_that_its_end_cannot_hide_and_only_its_start_is_marked():
    assert rows(f"{HEAD}@@ -0,0 +1 @@\n+ok{' ' * 18}rm -r\n", 20)[2:] == ["↪ rm -r"]
    assert rows(f"{HEAD}@@ -0,0 +1 @@\n+call(first, second)\n", 15)[1:] == ["+ call(first, ", "↪ second)"]
    assert DiffLayout(4, width_of=lambda each: 1 if each.isascii() else 2).wrapped("a漢字かb") == [
        (0, 2),
        (2, 4),
        (4, 5),
    ]


def test_unseen_characters_show_in_lines_and_names_and_so_does_a_changed_line_ending():
    assert rows(f"{HEAD}@@ -0,0 +1 @@\n+a\u202eb\U000e0041\n", path="x\ny") == ["x<U+000A>y", "+ a<U+202E>b<U+E0041>"]
    assert rows(f"{HEAD}@@ -1,2 +1,2 @@\n a\r\n-b\r\n+c\r\n")[1:] == ["  a", "- b", "+ c"]
    assert rows(f"{HEAD}@@ -1,2 +1,2 @@\n a\r\n-b\r\n+b\n")[1:] == ["  a<U+000D>", "- b<U+000D>", "+ b"]


def test_a_binary_file_and_a_new_mode_are_said_in_words():
    assert rows("old mode 100644\nnew mode 100755\n", is_binary=True)[1:] == ["  Binary file, modified", "  Executable"]


def test_unchanged_lines_fold_until_they_are_asked_for():
    file = shown(f"{HEAD}@@ -1,21 +1,21 @@\n" + " a\n" * 10 + "-b\n+c\n" + " d\n" * 10)
    folded = list(rows_of(file, DiffLayout(80)))
    assert [len(row.hidden) for row in folded[1:-1]] == [7, *[0] * 8, 7]
    file.unfold(folded[1].hidden)
    assert sum(row.kind is DiffRowKind.CODE for row in rows_of(file, DiffLayout(80))) == 15


def test_side_by_side_a_line_faces_the_one_that_it_became_and_only_its_changed_words_are_marked():
    patch = f"{HEAD}@@ -1 +1,2 @@\n-total = price * count\n+# With tax.\n+total = gross(price) * count\n"
    assert rows(patch, is_split=True)[1:] == [
        "+ # With tax.",
        "- total = price * count | + total = gross(price) * count",
    ]
    assert changed_words("wait(10, quiet)", "wait(25, quiet, now)") == ([(5, 7)], [(5, 7), (14, 19)])


def test_every_character_of_both_versions_is_shown_once_and_in_order():
    chance = random.Random(1)
    for _ in range(100):
        lines = [chance.choice("+-") + "".join(chance.choices("ab é", k=chance.randrange(30))) for _ in range(12)]
        file = shown(f"{HEAD}@@ -1 +1 @@\n" + "\n".join(lines) + "\n")
        cells = [row.cells for row in rows_of(file, DiffLayout(10, is_split=True)) if row.kind is DiffRowKind.CODE]
        for side, mark in enumerate("-+"):
            seen = "".join(line.text[start:end] for line, start, end in filter(None, (each[side] for each in cells)))
            assert seen == "".join(line[1:] for line in lines if line[0] == mark)


def test_a_line_within_a_long_string_is_coloured_as_a_string():
    file = shown(f'{HEAD}@@ -1,3 +1,4 @@\n """\n-if old\n+if new\n """\n+if x: pass\n')
    for line in file.lines:
        while file.colouring.inks(line) is None:
            file.colouring.advance(line)
    firsts = [file.colouring.inks(line)[0][2] for line in file.lines]
    assert firsts == [*["code_string"] * 4, "code_keyword"]


def test_a_comment_has_its_code_and_stands_under_its_last_line():
    file = shown(f"{HEAD}@@ -1,3 +1,3 @@\n a\n-b\n+c\n d\n")
    on_old, on_both = comment_on(file, file.lines[1:2]), comment_on(file, file.lines[:3])
    assert (on_old.lines, on_both.lines, on_both.code) == ("old line 2", "lines 1 to 2", (" a", "-b", "+c"))
    assert [row.comment for row in rows_of(file, DiffLayout(80), [on_both, on_old])][3:6] == [on_old, None, on_both]


def test_activity_leaves_out_routine_output_and_keeps_refusals():
    assert brief("1\timport os\n2\t") == brief("The file app.py has been updated successfully.") == ""
    assert brief("This run may not do that.") == "This run may not do that."
    assert brief("line\n" * 9).endswith("line\n… 1 more line")
