package dev.lull.agent.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.lull.agent.text.Printable;
import dev.lull.model.Json;
import java.io.PrintWriter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Sets Logback up without a file. The log is off until {@link #start}, so commands stay terse. */
public final class Logging extends ContextAwareBase implements Configurator {
  /** For {@code ServiceLoader}. */
  public Logging() {}

  @Override
  public ExecutionStatus configure(LoggerContext context) {
    context.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Logs Lull's entries from this level up. Libraries, which may print headers, only warn. */
  public static void start(PrintWriter destination, String format, String level) {
    LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<>() {
          @Override
          protected void append(ILoggingEvent entry) {
            destination.println(format.equals("json") ? json(entry) : plain(entry));
            destination.flush();
          }
        };
    appender.setContext(context);
    appender.start();
    Level least = Level.toLevel(level);
    context.getLogger("dev.lull").setLevel(least);
    // The fleet reads every kind in a selected namespace, the deprecated ones too.
    context
        .getLogger("dev.lull.internal.http.ServerWarnings.reads")
        .setLevel(least.isGreaterOrEqual(Level.INFO) ? Level.ERROR : least);
    context.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    context
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(least.isGreaterOrEqual(Level.WARN) ? least : Level.WARN);
  }

  /** A stack trace follows indented, so that nothing in it can pass for an entry. */
  static String plain(ILoggingEvent entry) {
    return String.format(
        "%s %-5s %s%s",
        time(entry),
        entry.getLevel(),
        Printable.line(entry.getFormattedMessage()),
        stackTrace(entry)
            .lines()
            .map(line -> "\n    " + Printable.line(line))
            .collect(Collectors.joining()));
  }

  static String json(ILoggingEvent entry) {
    ObjectNode line =
        Json.object()
            .put("time", time(entry))
            .put("level", entry.getLevel().toString())
            .put("logger", entry.getLoggerName())
            .put("message", entry.getFormattedMessage());
    if (entry.getThrowableProxy() != null) {
      line.put("stackTrace", stackTrace(entry));
    }
    return Printable.json(line.toString());
  }

  private static String time(ILoggingEvent entry) {
    return new DateTimeFormatterBuilder().appendInstant(3).toFormatter().format(entry.getInstant());
  }

  private static String stackTrace(ILoggingEvent entry) {
    return ThrowableProxyUtil.asString(entry.getThrowableProxy());
  }
}
