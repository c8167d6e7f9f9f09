package dev.lull.agent.page;

import static dev.lull.agent.page.MadeUpFleet.QUOTA;
import static dev.lull.agent.page.MadeUpFleet.drifted;
import static dev.lull.agent.page.MadeUpFleet.failed;
import static dev.lull.agent.page.MadeUpFleet.large;
import static dev.lull.agent.page.MadeUpFleet.member;
import static dev.lull.agent.page.MadeUpFleet.placement;
import static dev.lull.agent.page.MadeUpFleet.small;
import static dev.lull.agent.page.MadeUpFleet.staged;
import static dev.lull.agent.page.MadeUpFleet.unreachable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.openqa.selenium.Keys.ARROW_DOWN;
import static org.openqa.selenium.Keys.ARROW_UP;
import static org.openqa.selenium.Keys.END;
import static org.openqa.selenium.Keys.ENTER;
import static org.openqa.selenium.Keys.ESCAPE;
import static org.openqa.selenium.Keys.TAB;

import dev.lull.Health;
import dev.lull.agent.view.FleetSnapshot;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Point;

/** Runs with {@code -Pbrowser}. */
class StatusPageInBrowser {
  @AutoClose private static Browser browser;
  @AutoClose private final PageServer server = new PageServer();

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @BeforeEach
  void useADesktop() {
    browser.screen(1280, 800, "light");
  }

  @AfterEach
  void noScriptFailedAndThePolicyRefusedNothing() {
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void showsTheFleetAndDrillsDown() {
    server.holds(small());
    server.meters.counter("rest_client_requests", "method", "GET").increment(1234);
    server.meters.counter("rest_client_requests", "method", "PATCH").increment(6);
    server.meters.counter("lull_writes_skipped", "verb", "apply").increment(42);
    open("");
    assertThat(browser.text("#grid"))
        .contains("base 2/2 ✓ Ready · Not picked ✓ Ready")
        .contains("2/3 ✓ Ready ! Unreachable ✕ Failed")
        .contains("shop/web 2/2 ≠ Differs · Not picked ↑ Behind");
    assertThat(browser.text("#members-card"))
        .contains("2 of 3 ready north ! Not ready Connection refused east ✓ Ready v1.34.3");
    assertThat(browser.text("#figures"))
        .contains("API requests 1,240 GET 1,234 PATCH 6", "Writes skipped 42 apply 42");
    browser.screenshot("small");

    browser.find(cell("shop/web", "east")).click();
    browser.awaitText(
        "#details",
        "/spec/replicas Hub 2 Member 5",
        "/spec/paused Hub not set Member true",
        "/data/password The values are not shown");
    browser.screenshot("drift");

    browser.find("#members [data-member=west]").click();
    browser.awaitText("#details", "env=prod", "shop ✕ Failed " + QUOTA);
    browser.find("#details [data-placement=shop]").click();
    browser.awaitText("#details", "Deployment shop/web Forbidden " + QUOTA, "no room for 2 more");
    browser.find("#details h2 [data-placement=shop]").click();
    browser.awaitText("#details", "2 of 3 picked members", "west ✕ Failed", "north ! Unreachable");

    Object light = browser.value("getComputedStyle(document.body).backgroundColor");
    browser.screen(1280, 800, "dark");
    assertThat(browser.value("getComputedStyle(document.body).backgroundColor"))
        .isNotEqualTo(light);
    browser.screenshot("dark");

    browser.screen(390, 800, "light");
    assertThat(browser.value("document.documentElement.scrollWidth <= innerWidth")).isEqualTo(true);
    browser.screenshot("narrow");
  }

  @Test
  void showsAReleaseItsHistoryAndWhatARevisionChanged() {
    server.holds(small(), staged("production"));
    open("");
    assertThat(browser.text("#releases"))
        .isEqualTo(
            "web ! Awaiting approval revision 3 ! canary 1/1, awaiting approval · production 0/1, not started To go on lull rollout approve web");

    browser.find("#releases [data-placement=web]").click();
    browser.awaitText(
        "#details",
        "request web-3-after-canary",
        "released, on 1 member",
        "Members not picked north It has the taint gpu");
    browser.screenshot("release");
    browser.find("#details [data-to='3']").click();
    browser.awaitText(
        "#comparison",
        "image Revision 2 web:2 Revision 3 web:3",
        "/data/password The values are not shown");
    browser.screenshot("changes");
    browser.find("select[name=from] option[value='1']").click();
    browser.awaitText("#comparison", "Revision 1 web:1 Revision 3 web:3");
    browser.back();
    browser.awaitText("#comparison", "Revision 2 web:2");
    assertThat(browser.value("$('select[name=from]').value")).isEqualTo("2");

    open("?placement=web&from=3&to=4");
    browser.awaitText("#comparison", "web has no stored revision 4");
  }

  @Test
  void backReturnsToEachViewAndAHealthyMatchIsCalledSo() {
    server.holds(small());
    open("");
    browser.find("#only-problems").click();
    browser.find("#find-placements").sendKeys("base");
    assertThat(browser.text("#grid-note")).contains("base matches, and is healthy");
    browser.find("#members [data-member=north]").click();
    browser.awaitText("#details", "Connection refused");

    browser.back();
    assertThat(browser.text("#panel")).isEmpty();
    browser.back();
    assertThat(browser.text("#grid")).contains("shop/web").doesNotContain("base");
    browser.back();
    assertThat(browser.text("#grid tbody")).matches("shop .* shop/web .* base .*");
    assertThat(browser.url()).isEqualTo(server.url().toString());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 12})
  void longNamesAndBlanksThatDifferCanBeRead(int members) {
    String name = "production-europe-west4-payments-and-invoicing-cluster-number-";
    MemberPlacementStatus drift =
        drifted(
            name + 0,
            new Difference("/data/a", "level: info", "level: info \n"),
            new Difference("/data/b", "a b", "a\u00a0b"));
    server.holds(
        IntStream.range(0, members).mapToObj(i -> member(name + i)),
        placement(name, name, List.of(drift)));
    open("");
    assertThat(
            browser.value(
                "[...document.querySelectorAll('#grid .name')].filter(it => it.scrollWidth > it.clientWidth + 2 || it.scrollHeight > it.clientHeight + 2).length"))
        .isEqualTo(0L);
    browser.find("#grid td").click();
    browser.awaitText("#details", "Member level: info·↵", "Hub a·b Member a\\u{a0}b");
    browser.screenshot("long-names-" + members);
  }

  @Test
  void worksByKeyboardAndFromItsAddress() {
    server.holds(small());
    open("");
    browser.press("/", "SHOP", TAB, TAB, TAB, ARROW_DOWN, END, ARROW_UP, ENTER);
    browser.awaitText("#details", "shop on west", QUOTA);
    assertThat(browser.value("document.activeElement.id")).isEqualTo("panel");
    browser.press(ESCAPE);
    assertThat(browser.text("#panel")).isEmpty();
    assertThat(browser.value("document.activeElement.id")).isEqualTo("grid");

    browser.press(ARROW_DOWN, ENTER);
    browser.open(browser.url());
    browser.awaitText("#details", "shop/web on west", "2; the newest is 3");
    assertThat(browser.text("#grid")).contains("shop").doesNotContain("base");

    open("?placement=deleted");
    browser.awaitText("#details", "not on the hub");
  }

  @Test
  void aHundredByAHundredKeepsItsPlaceThroughAnUpdateAndCanBeNarrowed() {
    server.holds(large(100, 100));
    open("");
    assertThat(browser.value("$('#grid').querySelectorAll('td').length")).isEqualTo(10_000L);
    browser.screenshot("large");

    String failure = cell("app-070", "site-080");
    browser.find(failure).click();
    browser.awaitText("#details", QUOTA);
    assertThat(isInSight("tr[data-key=app-070] th")).isTrue();
    assertThat(isInSight("th[data-key=site-080]")).isTrue();
    assertThat(isInSight(failure)).isTrue();
    browser.screenshot("large-failure");

    String farDown = cell("app-090", "site-080");
    browser.find(farDown).click();
    browser.awaitText("#details", "app-090 on site-080", "2/2 ready");
    browser.value("getSelection().selectAllChildren($('#details dd'))");
    Point before = browser.find(farDown).getLocation();
    server.holds(
        large(100, 100), unreachable("site-100", "Timed out"), placement("", "above", List.of()));
    browser.awaitText("#member-count", "100 of 101 ready");
    Point after = browser.find("[aria-selected]").getLocation();
    assertThat(after.x).isCloseTo(before.x, within(1));
    assertThat(after.y).isCloseTo(before.y, within(1));
    assertThat(browser.value("document.activeElement.id")).isEqualTo("grid");
    assertThat(browser.value("String(getSelection())")).isEqualTo("3, the newest");

    browser.find("#only-problems").click();
    assertThat(browser.text("#grid"))
        .isEqualTo(
            "Placement Ready site-005 site-080 ! site-100"
                + " app-070 ! 99/100 ✓ Ready ✕ Failed · Not picked"
                + " app-012 100/100 ≠ Differs ✓ Ready · Not picked");
    browser.find("#find-members").sendKeys("80");
    assertThat(browser.text("#grid tbody")).isEqualTo("app-070 ! 99/100 ✕ Failed");
    browser.find("#find-placements").sendKeys("z");
    assertThat(browser.text("#grid-note")).contains("No placement matches");
  }

  @Test
  void saysWhatItLeavesToTheFilters() {
    server.holds(large(2, 160));
    open("");
    assertThat(browser.text("#grid-note")).contains("the first 150 of 160 members");

    server.holds(large(2, 160), placement("", "last", List.of(failed("site-159", QUOTA))));
    browser.awaitText("#grid tbody tr", "last ! 0/1 ✕");
  }

  @Test
  void textFromClustersStaysText() {
    String markup = "<img src=x onerror=alert(1)> & \"</script>\"";
    server.health = new Health(true, true, List.of(markup));
    server.holds(
        Stream.of(
            member(markup),
            unreachable("west", markup),
            placement("", markup, List.of(failed(markup, markup))),
            placement("", "web", List.of(drifted(markup, new Difference(markup, markup, ""))))));
    open("");
    browser.find("summary").click();
    assertThat(browser.text("#notices")).contains(markup);
    browser.find("#grid td").click();
    browser.awaitText("#details", markup + " on " + markup, "Forbidden " + markup);
    browser.find("#grid tr[data-key=web] td").click();
    browser.awaitText("#details", markup + " Hub " + markup);
    assertThat(browser.text("#members")).contains("Not ready " + markup);
    assertThat(browser.value("$('.columns img')")).isNull();

    server.image = markup;
    server.holds(Stream.of(member("east"), staged(markup)));
    open("?placement=web&from=2&to=3");
    browser.awaitText("#details", markup + " · Not started", "Revision 3 " + markup + "3");
    assertThat(browser.text("#releases")).contains(markup);
    assertThat(browser.value("$('.columns img')")).isNull();
  }

  @Test
  void saysWhenTheAgentIsGoneAndRecovers() {
    server.holds(small());
    open("");
    server.close();
    browser.awaitText("#gone", "The agent is not answering", "how things stood");
    assertThat(browser.text("#grid")).contains("base");
    assertThat(browser.text("header")).contains("Not answering").doesNotContain("Active");
    assertThat(browser.text("#gone")).containsPattern("\\d+ seconds? ago");
    browser.find(cell("shop", "west")).click();
    browser.awaitText("#details", "not answering, so this cannot be shown");
    browser.screenshot("gone");

    server.snapshot = new FleetSnapshot.Seen(small().toList(), "the watch was cut");
    server.health = new Health(true, false, List.of());
    server.start();
    browser.awaitText("header", "Standby", "Live");
    browser.awaitText("#details", QUOTA, "Deployment shop/web … 2/3 ready, 1 up to date");
    assertThat(browser.text("#gone")).isEmpty();
    assertThat(browser.text("#notices")).contains("may be out of date", "the watch was cut");
  }

  @Test
  void eachKindOfNothingSaysWhatToDo() {
    assertThat(emptyState("")).contains("No members yet", "join NAME");
    browser.screenshot("empty");
    server.holds(Stream.of(member("east")));
    assertThat(emptyState("")).contains("No placements yet", "plan -f");
    server.holds(large(1, 1));
    assertThat(emptyState("?problems=true")).contains("No placement has a problem");
    server.snapshot = new FleetSnapshot.Waiting("Forbidden");
    assertThat(emptyState("")).isEqualTo("Waiting for the hub Forbidden");
    server.snapshot = new FleetSnapshot.Off();
    assertThat(emptyState("")).contains("The fleet controllers are off");
    assertThat(browser.text("#figures")).contains("Queue depth 0");
  }

  private void open(String query) {
    browser.open(server.url() + query);
    browser.awaitText("#pulse", "Live");
  }

  private String emptyState(String query) {
    open(query);
    return browser.text("#grid-note");
  }

  private static String cell(String placement, String member) {
    return "tr[data-key=\"%s\"] td[data-key=%s]".formatted(placement, member);
  }

  /** Whether its middle is on screen, and covered by nothing else. */
  private static boolean isInSight(String selector) {
    return (Boolean)
        browser.value(
            """
            ((it, box = it.getBoundingClientRect()) => it.contains(
              document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)))($('%s'))
            """
                .formatted(selector));
  }
}
