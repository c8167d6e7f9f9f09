package dev.lull.agent.page;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, in which no host name resolves. */
final class Browser implements AutoCloseable {
  private final ChromeDriver driver;

  Browser() {
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(program("CHROME_BIN", "chromium"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // As root, it refuses to start otherwise.
    }
    // Given both programs, Selenium downloads neither.
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder()
                .usingDriverExecutable(program("CHROMEDRIVER_BIN", "chromedriver"))
                .withTimeout(Duration.ofMinutes(1))
                .build(),
            options);
  }

  private static File program(String variable, String name) {
    String setting = System.getenv(variable);
    Stream<Path> candidates =
        setting != null
            ? Stream.of(Path.of(setting))
            : Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv("PATH"))
                .map(folder -> Path.of(folder, name));
    return candidates
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    ("Cannot find %s. Install it (on Debian: apt-get install chromium"
                            + " chromium-driver), or set %s to its path")
                        .formatted(name, variable)))
        .toFile();
  }

  void open(Object url) {
    driver.get(url.toString());
  }

  void back() {
    driver.navigate().back();
  }

  String url() {
    return driver.getCurrentUrl();
  }

  void screen(int width, int height, String colourScheme) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    driver.executeCdpCommand(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  /** The value of a JavaScript expression, in which {@code $} finds an element. */
  Object value(String expression) {
    return driver.executeScript(
        "const $ = (selector) => document.querySelector(selector); return " + expression);
  }

  /** What a reader sees in an element, on one line. */
  String text(String selector) {
    String script = "const it = document.querySelector(arguments[0]);";
    Object text =
        driver.executeScript(script + "return it?.checkVisibility() ? it.innerText : ''", selector);
    return text.toString().replaceAll("\\s+", " ").strip();
  }

  void awaitText(String selector, String... parts) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .untilAsserted(() -> Assertions.assertThat(text(selector)).contains(parts));
  }

  void press(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  /** Script errors and refusals by the Content-Security-Policy, since the last call. */
  List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .map(LogEntry::getMessage)
        .filter(message -> !message.contains("Failed to load resource"))
        .toList();
  }

  /** Saves what is on screen in {@code target/screenshots}, for a person to look at. */
  void screenshot(String name) {
    try {
      Path folder = Files.createDirectories(Path.of("target", "screenshots"));
      Files.write(folder.resolve(name + ".png"), driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    driver.quit();
  }
}
