package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedSet;
import dev.lull.controllers.fleet.api.Difference;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Differing;
import dev.lull.controllers.fleet.api.MemberPlacementStatus.Failed;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.api.WorkloadStatus;
import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.MemberReport.Listed;
import dev.lull.controllers.fleet.model.Problem;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A {@link MemberReport} without its work, as it is stored. Its constructor cuts every part to
 * size, so it is safe to use whoever wrote it.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record Findings(
    @Nullable Hindrance obstacle,
    Collection<Problem> problems,
    @Nullable Failed notApplied,
    @Nullable Failed notAvailable,
    boolean complete,
    Listed<Failed> failed,
    Listed<Differing> drifted,
    Listed<Differing> diffed,
    Listed<Failed> skipped,
    Listed<WorkloadStatus> workloads,
    List<Status> statuses,
    boolean swept) {

  private static final int MOST_PROBLEMS = 30_000;
  private static final int MOST_STATUSES = 2_000;
  private static final int LONGEST_STATUS = 64 << 10;

  private static final Comparator<Problem> PROBLEMS =
      Comparator.comparing(Problem::subject)
          .thenComparing(Problem::content)
          .thenComparing(Problem::type);

  Findings {
    problems =
        ImmutableSortedSet.copyOf(
            PROBLEMS, Limits.list(problems, MOST_PROBLEMS, Findings::limited));
    notApplied = notApplied == null ? null : limited(notApplied);
    notAvailable = notAvailable == null ? null : limited(notAvailable);
    failed = listed(failed, Findings::limited);
    drifted = listed(drifted, Findings::limited);
    diffed = listed(diffed, Findings::limited);
    skipped = listed(skipped, Findings::limited);
    workloads = listed(workloads, Findings::limited);
    statuses =
        Limits.list(statuses, MOST_STATUSES, status -> status).stream()
            .filter(status -> status.json().length() <= LONGEST_STATUS)
            .toList();
  }

  /** One of the four kinds of obstacle, told apart by the parts that it has. */
  record Hindrance(
      MemberReport.NoAccess.@Nullable Cause cause,
      @Nullable Kind unreadable,
      @Nullable Instant time,
      String message) {
    Hindrance {
      unreadable = unreadable == null ? null : Limits.id(ObjectId.of(unreadable, "", "")).type();
      message = Limits.text(message, Limits.MESSAGE);
    }

    static Hindrance of(MemberReport.Obstacle obstacle) {
      if (obstacle instanceof MemberReport.NoAccess none) {
        return new Hindrance(none.cause(), null, none.since(), none.message());
      }
      if (obstacle instanceof MemberReport.KindUnreadable kind) {
        return new Hindrance(null, kind.kind(), null, kind.message());
      }
      return new Hindrance(
          null,
          null,
          obstacle instanceof MemberReport.UnknownContent unknown ? unknown.stamp() : null,
          "");
    }

    MemberReport.Obstacle toObstacle(Instant read) {
      if (cause != null) {
        return new MemberReport.NoAccess(
            cause, message, within(requireNonNullElse(time, read), read));
      }
      if (unreadable != null) {
        return new MemberReport.KindUnreadable(unreadable, message);
      }
      // Whoever confirmed a stamp of the future would also confirm the next restore from backup.
      return time == null
          ? new MemberReport.NoContent()
          : new MemberReport.UnknownContent(within(time, read).truncatedTo(ChronoUnit.MILLIS));
    }

    private static Instant within(Instant time, Instant latest) {
      return Comparators.max(Instant.EPOCH, Comparators.min(time, latest));
    }
  }

  /** An object's status. It stays text until it is needed, since a tree takes far more memory. */
  record Status(ObjectId object, long generation, String json) {
    Status {
      object = Limits.id(object);
      json = Limits.text(json, LONGEST_STATUS + 1);
    }

    Optional<MemberReport.ObjectStatus> parsed() {
      try {
        return Optional.ofNullable(Json.object(json))
            .filter(Limits::isStorable)
            .map(tree -> new MemberReport.ObjectStatus(object, generation, tree));
      } catch (JacksonException | NumberFormatException unreadable) {
        return Optional.empty();
      }
    }
  }

  static Findings of(MemberReport report) {
    return new Findings(
        report.obstacle().map(Hindrance::of).orElse(null),
        report.problems(),
        report.notApplied().orElse(null),
        report.notAvailable().orElse(null),
        report.complete(),
        report.failed(),
        report.drifted(),
        report.diffed(),
        report.skipped(),
        report.workloads(),
        report.statuses().stream()
            .map(each -> new Status(each.object(), each.generation(), each.status().toString()))
            .toList(),
        report.swept());
  }

  /** With all that a decision rests on, and of the lists only their lengths. */
  Findings brief() {
    return new Findings(
        obstacle,
        problems,
        notApplied,
        notAvailable,
        complete,
        counted(failed),
        counted(drifted),
        counted(diffed),
        counted(skipped),
        counted(workloads),
        List.of(),
        swept);
  }

  /**
   * As a report on this work.
   *
   * @param read when the hub read it, by its own clock
   */
  MemberReport on(Work work, Instant read) {
    return new MemberReport(
        work,
        Optional.ofNullable(obstacle).map(found -> found.toObstacle(read)),
        // It is such a set already, so a decision pays for no copy.
        ImmutableSortedSet.copyOf(PROBLEMS, problems),
        Optional.ofNullable(notApplied),
        Optional.ofNullable(notAvailable),
        complete,
        failed,
        drifted,
        diffed,
        skipped,
        workloads,
        statuses.stream()
            .filter(status -> work.reportBack().isPresent() && work.wanted().has(status.object()))
            .flatMap(status -> status.parsed().stream())
            .toList(),
        swept);
  }

  private static <T> Listed<T> counted(Listed<T> listed) {
    return new Listed<>(List.of(), listed.total());
  }

  private static <T> Listed<T> listed(@Nullable Listed<T> given, UnaryOperator<T> limit) {
    return given == null || given.total() <= 0
        ? Listed.of(List.of())
        : new Listed<>(
            Limits.list(given.first(), Limits.LISTED, limit), Limits.count(given.total()));
  }

  private static Problem limited(Problem problem) {
    return new Problem(digits(problem.subject()), digits(problem.content()), problem.type());
  }

  /** A record keeps many problems, and is sized for ones of a byte to a character. */
  private static String digits(String text) {
    return Problem.contentOf(CharMatcher.inRange('!', '~').retainFrom(text));
  }

  private static Failed limited(Failed failed) {
    return new Failed(
        Limits.id(failed.object()),
        Limits.reason(failed.reason()),
        Limits.text(failed.message(), Limits.MESSAGE));
  }

  private static Differing limited(Differing differing) {
    return new Differing(
        Limits.id(differing.object()),
        Limits.list(
            differing.differences(),
            Limits.LISTED,
            each ->
                new Difference(
                    Limits.text(each.path(), Limits.NAME),
                    value(each.valueInHub()),
                    value(each.valueInMember()))),
        Limits.count(differing.total()));
  }

  private static @Nullable String value(@Nullable String value) {
    return value == null ? null : Limits.text(value, Limits.MESSAGE);
  }

  private static WorkloadStatus limited(WorkloadStatus workload) {
    int wanted = Limits.count(workload.wanted());
    return new WorkloadStatus(
        Limits.id(workload.object()),
        wanted,
        Math.min(wanted, Limits.count(workload.ready())),
        Math.min(wanted, Limits.count(workload.updated())),
        Limits.text(workload.message(), Limits.MESSAGE));
  }
}
