package dev.lull.controllers.fleet.api;

import static java.util.Objects.requireNonNullElse;

import dev.lull.model.Kind;
import java.util.List;

/** How objects are written to a member, and what happens when they differ there. */
public record ApplyStrategy(
    Type type,
    ServerSideApplyConfig serverSideApplyConfig,
    TakeOver whenToTakeOver,
    WhenToApply whenToApply,
    WhenToReplace whenToReplace,
    Comparison comparisonOption,
    boolean allowCoOwnership,
    List<IgnoredFields> ignoreFields) {
  public ApplyStrategy {
    type = requireNonNullElse(type, Type.ClientSideApply);
    serverSideApplyConfig = Defaults.record(serverSideApplyConfig, ServerSideApplyConfig.class);
    whenToTakeOver = requireNonNullElse(whenToTakeOver, TakeOver.IfNoDiff);
    whenToApply = requireNonNullElse(whenToApply, WhenToApply.Always);
    whenToReplace = requireNonNullElse(whenToReplace, WhenToReplace.IfSafe);
    comparisonOption = requireNonNullElse(comparisonOption, Comparison.PartialComparison);
    ignoreFields = Defaults.list(ignoreFields);
  }

  /** Whether an apply takes fields from other managers. */
  public boolean forces() {
    return type == Type.ClientSideApply || serverSideApplyConfig.force();
  }

  /** Whether nothing is written. */
  public boolean onlyReportsDiff() {
    return type == Type.ReportDiff;
  }

  /** The JSON pointers that are left to the member, for objects of this kind. */
  public List<String> ignoredPaths(Kind kind) {
    return ignoreFields.stream()
        .filter(each -> each.group().equals(kind.group()) && each.kind().equals(kind.name()))
        .flatMap(each -> each.paths().stream())
        .toList();
  }

  /** Every write is a server-side apply; the first two differ in {@link #forces}. */
  public enum Type {
    ClientSideApply,
    ServerSideApply,
    ReportDiff
  }

  /** Settings for the type ServerSideApply. */
  public record ServerSideApplyConfig(boolean force) {}

  /** When an object that is already on the member is adopted. */
  public enum TakeOver {
    IfNoDiff,
    Always,
    Never
  }

  /** Whether drift is repaired or only reported. */
  public enum WhenToApply {
    Always,
    IfNotDrifted
  }

  /** When an object whose immutable fields change is deleted and created again. */
  public enum WhenToReplace {
    IfSafe,
    Always,
    Never
  }

  /** Whether fields that only the member has are differences. */
  public enum Comparison {
    PartialComparison,
    FullComparison
  }

  /** JSON pointers that are set at creation and then left to the member. */
  public record IgnoredFields(String group, String kind, List<String> paths) {
    public IgnoredFields {
      group = Defaults.text(group);
      paths = Defaults.list(paths);
    }
  }
}
