"""Takes docs/workshop.png again: python -m tests.page.workshop_portrait"""

from tests.page.chromium import find_chromium, running_chromium
from tests.page.tab import Tab, open_page
from tests.page.workshops import Student, get_workshop, school
from tests.support import ROOT


def main():
    get_workshop()
    with school() as server, running_chromium(find_chromium()) as browser:
        screen = {"viewport": {"width": 1366, "height": 768}, "color_scheme": "dark"}
        tab = Tab(open_page(browser, **screen), server)
        tab.go("workshop")
        student = Student(tab)
        student.start_from("Python, a miner")
        student.turn_to("Practice")
        starter = (ROOT / "examples" / "workshop.py").read_text()
        student.run(starter.replace("ENOUGH = 5", "ENOUGH = 1"))
        student.run(starter.replace("ENOUGH = 5", "ENOUGH = 2"))
        tab.button("Pause").click()
        position = tab.page.get_by_label("Position")
        position.fill(str(int(position.get_attribute("max")) * 2 // 3))
        tab.button("Step forward").click()
        tab.page.wait_for_timeout(1000)
        tab.page.screenshot(path=ROOT / "docs" / "workshop.png")


if __name__ == "__main__":
    main()
