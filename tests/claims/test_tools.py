"""Files as labelling tools write them, and tables whose columns say more than their cells."""

import json

import pandas
import pytest
from feeds import claims, groups, write

import tdb
from tdb import TdbError

pytestmark = pytest.mark.usefixtures("db")

LABELS = [("7", "1", "pos"), ("7", "2", "neg"), ("8", "1", "neg")]  # Nobody has labelled item 3.


def on(item):
    return [(who, label) for who, about, label in LABELS if about == item]


def table(header, row):
    return "\n".join([header, *(row.format(*cells) for cells in LABELS)])


def label_studio(item):
    def annotation(who, label):
        result = {"from_name": "tone", "type": "choices", "value": {"choices": [label]}}
        return {"id": 90, "completed_by": int(who), "was_cancelled": False, "result": [result]}

    skipped = {"id": 91, "completed_by": 9, "was_cancelled": True, "result": []}
    annotations = [*(annotation(*pair) for pair in on(item)), skipped]
    return {"id": int(item), "data": {"text": "Hi"}, "annotations": annotations}


def argilla(item):
    answers = [{"value": label, "user_id": who} for who, label in on(item)]
    return {
        "id": item,
        "fields": {"text": "Hi"},
        "responses": {"label": answers} if answers else {},
    }


def flat_argilla(item):
    users, labels = map(list, zip(*on(item), strict=True)) if on(item) else (None, None)
    return {"id": item, "text": "Hi", "label.responses": labels, "label.responses.users": users}


EXPORTS = {
    "Label Studio's JSON": (
        list(map(label_studio, "123")),
        ("annotations.completed_by", "id", "annotations.result.value.choices"),
    ),
    "Label Studio's CSV": (
        table("annotation_id,annotator,id,lead_time,tone,text", "90,{},{},2.5,{},Hi"),
        (None, None, "tone"),
    ),
    "Argilla": (
        list(map(argilla, "123")),
        ("responses.label.user_id", "id", "responses.label.value"),
    ),
    "Argilla, flat": (
        list(map(flat_argilla, "12")),
        ("label.responses.users", "id", "label.responses"),
    ),
    "Mechanical Turk": (
        table("WorkerId,HITId,Reward,Input.text,Answer.tone,Approve,Reject", "{},{},$0.05,Hi,{}"),
        (None, None, None),
    ),
    "Figure Eight": (
        table("_worker_id,_unit_id,_id,_trust,tone,source,item", "{},{},90,0.8,{},Hi,x"),
        (None, None, "tone"),
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_an_export_needs_at_most_the_three_column_options(tmp_path, tool):
    content, names = EXPORTS[tool]
    forms = [write(tmp_path, content if isinstance(content, str) else json.dumps(content))]
    if not isinstance(content, str):
        pandas.DataFrame(content).to_parquet(tmp_path / "export.parquet")
        forms += [tmp_path / "export.parquet", pandas.read_parquet(tmp_path / "export.parquet")]
    options = dict(zip(("source", "object", "value"), names, strict=True))
    for number, form in enumerate(forms):
        loaded = tdb.load_claims(form, dataset=f"d{number}", **options)
        assert (claims(f"d{number}"), loaded.rejected) == (LABELS, 0)


def test_doccano_writes_a_file_for_each_annotator_with_the_items_not_seen(tmp_path):
    for who in "78":
        rows = (
            {"id": int(item), "text": item * 3, "label": [it for by, it in on(item) if by == who]}
            for item in "123"
        )
        write(tmp_path, "\n".join(map(json.dumps, rows)), f"{who}.jsonl")
    tdb.load_claims(sorted(tmp_path.glob("*.jsonl")), dataset="d", object="id")
    assert claims() == LABELS


def test_label_studios_choices_are_the_members_of_a_set():
    rows = [("a", "x", '{"choices":["money","law"]}'), ("b", "x", "money")]
    tdb.load_claims(rows, dataset="d", compare="set")
    assert claims() == [("a", "x", '["law", "money"]'), ("b", "x", '["money"]')]


def test_paths_through_two_arrays_are_refused():
    row = {"id": 1, "by": [{"name": "a"}, {"name": "b"}], "said": [{"is": 1}, {"is": 2}]}
    with pytest.raises(TdbError, match="is in another array"):
        tdb.load_claims([row], dataset="d", source="by.name", object="id", value="said.is")


def test_lists_of_sources_and_values_that_differ_in_length_reject_their_row():
    rows = [("x", ["a", "b"], [1]), ("y", ["a"], [2])]
    assert tdb.load_claims(rows, dataset="d", columns="object,source,value").rejected == 1
    assert claims() == [("a", "y", "2")]


def test_a_column_of_units_counts_as_if_it_were_in_the_cells():
    rows = [
        *[("a", "x", 1.234, "kg"), ("b", "x", "1234", "g"), ("c", "x", 1.234, "lb")],
        *[("a", "y", "2", "N/A"), ("b", "y", "2000 g", "kg"), ("c", "y", "heavy", "kg")],
    ]
    tdb.load_claims(rows, dataset="d", columns="source,object,value,Unit")
    assert (groups()["x"], claims(columns="raw_value")[2:]) == (
        "ab|c",
        [("1234 g",), ("2",), ("2000 g",), ("heavy",)],
    )


def test_a_column_of_currencies_keeps_sums_apart(tmp_path):
    path = write(tmp_path, "source,object,value,currency\na,pen,5,USD\nb,pen,5,GBP")
    with pytest.raises(TdbError, match="5 GBP and 5 USD"):
        tdb.load_claims(path, dataset="d")


def test_a_column_of_units_is_no_source(tmp_path):
    path = write(tmp_path, "item,unit,a,b\nlead,IU/L,5.0,5\nzinc,IU/L,7,8")
    tdb.load_claims(path, dataset="d", source_columns=True)
    assert groups() == {"lead": "ab", "zinc": "a|b"}


def test_a_load_names_the_columns_that_it_left_out(cli, tmp_path):
    path = write(tmp_path, "source,object,value,region,notes\na,pen,5,EU,x")
    result = cli("load", "claims", path, "--dataset", "d", "--rename", "notes=")
    assert f"Columns left out of {path}: region." in result.stderr


def test_a_column_called_source_is_data_where_the_name_gives_the_source(tmp_path):
    files = [write(tmp_path, "river,source,km\nRhine,Toma,1233", f"{name}.csv") for name in "ab"]
    tdb.load_claims(files, dataset="d", from_name="{source}")
    assert groups() == {"Rhine.source": "ab", "Rhine.km": "ab"}


def test_a_header_may_be_given_for_one_file(tmp_path):
    files = [write(tmp_path, "sku,price\nx,5", "a.csv"), write(tmp_path, "5,x", "b.dat")]
    tdb.load_claims(files, dataset="d", object="sku", columns="b=price,sku")
    assert groups() == {"x.price": "ab"}


@pytest.mark.parametrize(
    ("header", "first", "second", "key"),
    [
        ("id,name,price", "1,Pen,5 2,Ink,7", "1,Ink,7 2,Pen,5", None),
        ("first_name,last_name,pay", "Ann,Lee,5 Bo,Ek,7", "Ann,Kim,6 Bo,Ek,7", None),
        ("city,state,people", "Salem,OR,5 Troy,NY,7", "Salem,MA,6 Troy,NY,7", None),
        ("country,code,people", "Chad,TD,5 Peru,PE,7", "Peru,PE,7 Chad,TD,6", "country"),
        ("sku,name,price", "A1,Pen,5 A2,Ink,7", "A1,Biro,5 A2,Refill,7", "sku"),
        ("#,name,price", "1,Pen,5 2,Ink,7", "1,Ink,7 2,Pen,5", "name"),
    ],
)
def test_a_key_is_guessed_only_where_the_tables_leave_no_doubt(
    cli, tmp_path, header, first, second, key
):
    files = [
        write(tmp_path, f"{header} {rows}".replace(" ", "\n"), name)
        for name, rows in {"a.csv": first, "b.csv": second}.items()
    ]
    result = cli("load", "claims", *files, "--dataset", "d")
    expected = f"--object {key} --wide" if key else f"--object {header.rpartition(',')[0]}."
    assert (result.exit_code, expected in result.stderr) == (int(not key), True), result.stderr
