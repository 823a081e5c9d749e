"""Questions, repairs and refusals of a file, as a visitor meets them."""

import io

import numpy as np
import pandas as pd
import pytest

from criteria.reading import ReadOptions
from ui.session import receiving, state

CODED = b"x,y\n" + "".join(f"{-999 if i % 5 == 0 else i},{'ab'[i % 5 == 0]}\n" for i in range(1, 100)).encode()


def test_a_question_stands_on_the_result_pages_until_it_is_answered_and_is_then_counted(app):
    assert "-999 may mean missing, in 19 rows" in app("tree").upload(CODED).text
    screen = app("data").upload(CODED).click("Read it as missing")
    assert screen.address["missing"] == "0"
    text = app("tree", **screen.address).upload(CODED).text
    assert ("In reading the file: 19 values changed" in text, "may mean missing" in text) == (True, False)


def test_a_row_that_was_skipped_is_counted_and_can_be_switched_back(app):
    table = b"shop,sold,open\na,2,y\nb,3,n\nc,7,y\nd,1,n\nTotal,13,n\n"
    assert "1 row skipped" in app("gains").upload(table).text
    screen = app("data", tab="reading").upload(table)
    assert "4 rows and" in screen.text
    next(toggle for toggle in screen.test.toggle if "Skipped" in toggle.label).set_value(False)
    assert "5 rows and" in screen.run().text


def test_a_column_that_is_left_out_or_gives_the_target_away_is_named_beside_the_result(app):
    assert "“Day” is left out: it has a different value in nearly every row" in app("tree", data="play_tennis").text
    y = np.arange(60) % 2
    frame = pd.DataFrame({"age": np.arange(60) % 7, "refund": 10 * y, "left": y})
    assert "refund alone gives left away" in app("gains").upload(frame.to_csv(index=False).encode()).text


def test_the_target_of_an_upload_is_asked_for_once(app):
    screen = app("gains").upload(b"won,size,colour\ny,1,r\nn,2,g\ny,2,r\nn,5,r\n")
    assert (screen.test.selectbox(key="asked_target").value, "What do you want to predict?" in screen.text) == (
        "colour",
        True,
    )
    assert "predicting won" in screen.set("selectbox", "asked_target", "won").text
    assert "What do you want" not in screen.text


def test_a_likely_target_of_one_class_is_named_and_another_can_be_chosen(app):
    screen = app("gains", data="iris").upload(b"x,won,site\n1,y,A\n4,n,A\n2,y,A\n")
    assert ("Target 'site' has only one class" in screen.text, screen.view.source.key) == (True, "iris")
    assert "table.csv · predicting won" in screen.set("selectbox", "refused_target", "won").text


def test_a_refused_file_can_be_given_a_header_line(app):
    screen = app("gains").upload(b"a,b,c\n1,7,x\n2,9,y\n\np,q,r\n1,2,u\n3,5,v\n4,1,u\n")
    assert "cannot be used as it is" in screen.text
    assert "predicting r" in screen.set("number_input", "refused_header_row", 5).text


def test_levels_can_be_put_in_order_and_a_bundled_order_can_be_taken_away(app):
    table = b"size,y\n" + b"S,a\nM,b\nL,a\nL,a\n" * 2
    screen = app("data").upload(table).set("selectbox", "kind", "ordered")
    screen.test.multiselect[1].set_value(["S", "M", "L"])
    assert "size is L" in app("gains", **screen.run().address).upload(table).text
    fair_with_premium = "cut is Fair or Premium"
    assert fair_with_premium not in app("gains", data="diamonds", features="1").text
    assert fair_with_premium in app("gains", data="diamonds", features="1", kinds="1-category").text


@pytest.fixture
def book():
    book, table = io.BytesIO(), pd.DataFrame({"x": [0, 2, 3, 5, 8, 9], "z": list("pq") * 3, "y": list("aaabbb")})
    with pd.ExcelWriter(book) as writer:
        table.to_excel(writer, sheet_name="Low", startrow=2, index=False)
        table.to_excel(writer, sheet_name="Top", index=False)
    return book.getvalue()


def test_each_sheet_has_its_own_header_line_and_project(app, book):
    screen = app("data", tab="reading").upload(book, "book.xlsx").set("selectbox", "target", "z")
    screen.set("number_input", "reading_header_row", 3).set("selectbox", "reading_sheet", 1)
    assert "6 rows and 2 features to predict y" in screen.text
    assert "to predict z" in screen.set("selectbox", "reading_sheet", 0).text


def test_an_edit_keeps_the_decimal_comma_the_answers_and_every_row_that_the_grid_showed(app):
    cells = pd.DataFrame({"x": ["0,5", "2,5", "7,5", "8,5", "9,5", "-999", "-999"], "y": list("aabbbaa")})
    screen = (
        app("data")
        .upload(cells.to_csv(index=False, sep=";").encode())
        .do(state.set_reading, ReadOptions(kept_codes=(0,)))
    )
    edited = cells.assign(x=["1,250", "2", "7", "8", "9", "-999", "-999"])
    screen.do(receiving.open_edited, edited)
    assert (screen.test.dataframe[0].value["x"].tolist()[:2], screen.address["kept"]) == ([1.25, 2], "0")
