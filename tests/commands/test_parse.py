import pytest

from hierparse.commands import main
from tests.support import DEV, assert_valid, conllu, run


def parse(archive, *arguments):
    return main(["parse", "-m", str(archive), *map(str, arguments)])


def test_only_the_predicted_columns_change(joint_archive, tmp_path):
    text = (
        conllu("# newdoc", "# a = b = c", "1-2 du", "1 de L", "1.1 gap", "2 le _ _ _ _ _ _ _ K=v=w")
        + DEV.read_text()
    )
    (tmp_path / "file").write_text(text)
    assert parse(joint_archive, tmp_path / "file", "-o", tmp_path / "out") == 0
    output = (tmp_path / "out").read_text()
    for before, after in zip(text.split("\n"), output.split("\n"), strict=True):
        old, new = before.split("\t"), after.split("\t")
        if old[0].isdigit():
            assert new[3] != "_" and new[6].isdigit()
            del old[2:8], new[2:8]
        assert old == new


@pytest.mark.parametrize("options", [[], ["--input-format", "tokens"]])
def test_text_becomes_valid_conllu(joint_archive, options, tmp_path):
    (tmp_path / "a.txt").write_text(
        'She said: "Cats don\'t  swim."Really?\nYes\u00a0!\n\nCafe\u0301 time\n', "utf-8"
    )
    (tmp_path / "b.txt").write_text("Dogs bark.")
    assert parse(joint_archive, tmp_path / "*.txt", "-o", tmp_path / "out", *options) == 0
    assert (tmp_path / "out").read_text("utf-8").count("# sent_id") >= 4
    assert_valid(tmp_path / "out")


def test_an_empty_file_gives_an_empty_file(joint_archive, tmp_path):
    (tmp_path / "in.conllu").touch()
    assert parse(joint_archive, tmp_path / "in.conllu", "-o", tmp_path / "out") == 0
    assert (tmp_path / "out").read_bytes() == b""


def test_a_fault_is_one_line_and_keeps_the_earlier_output(joint_archive, tmp_path, capsys):
    (tmp_path / "in").write_text(conllu("1 a") + "1\tb\n")
    (tmp_path / "out").write_text("earlier")
    assert parse(joint_archive, tmp_path / "in", "-o", tmp_path / "out") == 1
    message = f"hierparse: {tmp_path}/in:3: expected 10 tab-separated columns, found 2\n"
    assert capsys.readouterr().err.endswith(message)
    assert (tmp_path / "out").read_text() == "earlier"


def test_the_real_command_is_a_quiet_utf8_filter(joint_archive, tmp_path):
    environment = {"HOME": tmp_path, "LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    result = run(
        "hierparse",
        "parse",
        "-m",
        joint_archive,
        "--language=en",
        input="Árvíz 語.",
        environment=environment,
        cwd=tmp_path,
    )
    comments = "# newdoc id = stdin\n# newpar\n# sent_id = stdin-1\n"
    assert result.stdout.startswith(f"{comments}# text = Árvíz 語.\n1\tÁrvíz\t")
    assert result.stderr == ""
