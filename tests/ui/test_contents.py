from pca_explorer.exports import contents, methods
from tests.ui.pages import Pages


def test_a_topic_is_ticked_on_its_page_or_the_export_page_and_undone():
    pages = Pages("groups")
    assert "PERMANOVA" not in methods.paragraph(pages.result)
    pages.set("report Do the groups differ?", True)
    assert "PERMANOVA" in methods.paragraph(pages.restart().result)
    pages.app.session_state["report contents"] = True
    assert pages.go("export").app.get_by_key("report Do the groups differ?").value
    assert not contents.chosen(pages.click("None").result)
    pages.space.undo()
    assert "PERMANOVA" in methods.paragraph(pages.run().result)


def test_the_export_page_offers_the_loadings_of_any_component():
    pages = Pages("export")
    next(box for box in pages.app.selectbox if box.label == "Topic").set_value("Loadings")
    assert pages.run().set("component", 1).charts[0]["title"] == "Loadings on PC2"
