"""The Take away menu, from an untidy upload to files that agree with each other."""

import io

import pandas as pd
from playwright.sync_api import expect

from benchmarks.driving import visit
from tests.browser.actions import choose, download, press, upload
from tests.library.databases import in_sqlite_shell, module_of, text_rows

SALES = b"id, price ,y\n" + b"".join(
    b'%02d,"$1,%03d.50",%s\n' % (i, i * 7 % 40, b"high" if i * 7 % 40 > 19 else b"low") for i in range(40)
)


def test_the_files_of_the_menu_agree_and_a_refusal_shows_beside_its_control(server, page):
    visit(page, f"{server.url}/tree?data=iris")
    upload(page, SALES)
    press(page, "Take away")
    menu = page.get_by_role("dialog")
    menu.get_by_text("Options and preview").click()
    menu.get_by_text("Also give the leaf").click()
    press(page, "Excel", "radio")
    scored = pd.read_excel(
        io.BytesIO(download(page, "Predictions for this table")), dtype={"id": str}, engine="openpyxl"
    )
    assert (scored["id"][1], scored["leaf"].nunique()) == ("01", 2)
    from_sql = in_sqlite_shell(download(page, "SQL").decode(), SALES)
    from_python = map(module_of(download(page, "Python").decode())["leaf"], text_rows(SALES))
    assert [int(row["predicted_leaf"]) for row in from_sql] == [*from_python] == scored["leaf"].tolist()

    choose(page, "SQL for", "MySQL (not tested)")
    expect(menu.get_by_role("alert")).to_contain_text("cannot repair “price”")
    expect(menu.get_by_role("button", name="SQL", exact=True)).to_have_count(0)

    upload(page, b"other,thing\n1,2\n", within=menu)
    expect(menu).to_contain_text("The tree needs 'price'")
    upload(page, b'PRICE,note\n"$1,030.00",new\n', within=menu)
    other = pd.read_excel(io.BytesIO(download(page, "Predictions for that table")), engine="openpyxl")
    assert other["predicted y"].tolist() == ["high"]
