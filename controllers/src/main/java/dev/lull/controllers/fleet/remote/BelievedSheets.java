package dev.lull.controllers.fleet.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lull.controllers.fleet.model.MemberReport;
import dev.lull.controllers.fleet.model.Reports;
import dev.lull.controllers.fleet.model.Work;
import dev.lull.model.Key;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the members that other processes serve are believed to say. Any thread may ask. */
final class BelievedSheets {
  private static final Believed NOTHING = new Believed(ReportSheet.EMPTY, Instant.EPOCH, Map.of());

  private final Map<String, Believed> byMember = new ConcurrentHashMap<>();
  private volatile @Nullable ReportWakes wakes;

  private record Believed(ReportSheet sheet, Instant read, Map<Key, Instant> untouched) {}

  void announceTo(ReportWakes only) {
    wakes = only;
  }

  /**
   * Replaces a member's sheet, and wakes the placements of which it has news.
   *
   * @param untouched see {@link ReportBatch.Numbered}
   */
  void put(String member, ReportSheet sheet, Instant read, Map<Key, Instant> untouched) {
    Believed last = byMember.put(member, new Believed(sheet, read, untouched));
    ReportSheet before = requireNonNullElse(last, NOTHING).sheet();
    List<Key> changed = sheet.changedSince(before);
    // A member that comes or goes has no news of any one placement.
    boolean background =
        changed.size() > 1 && (before.entries().isEmpty() || sheet.entries().isEmpty());
    wake(changed, member + " has reported", background);
    wake(untouched.keySet(), member + " has accepted no write", /* background= */ false);
  }

  void remove(String member) {
    put(member, ReportSheet.EMPTY, Instant.EPOCH, Map.of());
    byMember.remove(member);
  }

  private void wake(Collection<Key> placements, String cause, boolean background) {
    placements.forEach(placement -> requireNonNull(wakes).wake(placement, cause, background));
  }

  private Believed of(String member) {
    return byMember.getOrDefault(member, NOTHING);
  }

  /** What the members say about one placement, as it comes in. */
  Reports about(Key placement) {
    return new Reports() {
      /** Of the members whose report this decision has read. */
      private final Map<String, Instant> untouched = new HashMap<>();

      private @Nullable Work lastWork;
      private String lastToken = "";

      @Override
      public Optional<MemberReport> on(String member, Work work) {
        Believed found = of(member);
        ReportSheet.Entry entry = found.sheet().entries().get(placement);
        if (entry == null || !entry.token().equals(tokenOf(work))) {
          return Optional.empty();
        }
        if (entry.untouched()) {
          untouched.put(member, work.since());
        }
        return Optional.of(entry.findings().on(work, found.read()));
      }

      /** The members of one wave mostly have equal work. */
      private String tokenOf(Work work) {
        if (!work.equals(lastWork)) {
          lastWork = work;
          lastToken = Terms.of(work).token();
        }
        return lastToken;
      }

      @Override
      public boolean isUntouched(String member, Instant since) {
        return since.equals(untouched.get(member))
            || since.equals(of(member).untouched().get(placement));
      }

      @Override
      public boolean hasPlaced(String member, String namespace) {
        return of(member).sheet().namespaces().contains(namespace);
      }
    };
  }
}
