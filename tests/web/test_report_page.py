import pytest

import upcard


@pytest.mark.whole_report
def test_a_reports_plots_can_be_read_on_a_phone(page, phone, tmp_path):
    upcard.run({"score": {"rounds": 1000}, "learners": {"tally": {"rounds": 1000}}}, out=tmp_path / "run")
    page.set_content((tmp_path / "run/report.html").read_text(encoding="utf-8"))
    scales = page.locator("img").evaluate_all("all => all.map(one => one.width / one.naturalWidth)")
    assert scales and min(scales) > 0.75  # labels of 10 points are then 10 pixels high
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
