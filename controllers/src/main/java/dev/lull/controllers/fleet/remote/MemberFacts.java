package dev.lull.controllers.fleet.remote;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedMap;
import dev.lull.controllers.fleet.api.ObjectId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a pulling member says of itself, for its MemberCluster's status. Its constructor cuts every
 * part to size.
 *
 * @param properties null if its Nodes cannot be read
 * @param limits empty if Lull has rights to the whole cluster
 * @param renewalFailure empty while its token is renewed
 * @param trouble why it cannot take its work; empty if it can
 */
public record MemberFacts(
    String kubernetesVersion,
    @Nullable Map<String, String> properties,
    List<ObjectId> orphans,
    int orphanTotal,
    String limits,
    String renewalFailure,
    String trouble) {

  private static final Pattern PROPERTY =
      Pattern.compile("(resources\\.)?kubernetes-fleet\\.io/[a-z][-a-z]{0,39}");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,24}(\\.\\d{1,9})?");

  /** Drops a property that no Node could give. */
  public MemberFacts {
    kubernetesVersion = Limits.text(kubernetesVersion, 64);
    properties = properties == null ? null : limited(properties);
    orphans = Limits.list(orphans, Limits.LISTED, Limits::id);
    orphanTotal = Limits.count(orphanTotal);
    limits = Limits.text(limits, Limits.MESSAGE);
    renewalFailure = Limits.text(renewalFailure, Limits.MESSAGE);
    trouble = Limits.text(trouble, Limits.MESSAGE);
  }

  private static Map<String, String> limited(Map<String, String> properties) {
    return properties.entrySet().stream()
        .filter(it -> PROPERTY.matcher(it.getKey()).matches())
        .filter(it -> NUMBER.matcher(Strings.nullToEmpty(it.getValue())).matches())
        .limit(Limits.LISTED)
        .collect(
            ImmutableSortedMap.toImmutableSortedMap(
                Comparator.naturalOrder(), Map.Entry::getKey, Map.Entry::getValue));
  }
}
