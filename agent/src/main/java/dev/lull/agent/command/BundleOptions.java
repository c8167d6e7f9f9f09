package dev.lull.agent.command;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.agent.manifest.ManifestReader;
import dev.lull.controllers.fleet.bundle.BundleRequest;
import dev.lull.controllers.fleet.bundle.MemberChoice;
import dev.lull.model.LabelSelector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags by which {@code apply} and {@code plan} describe a bundle's placement. */
final class BundleOptions {
  @Option(names = "--create-namespace", description = "Adds a Namespace for -n to the objects.")
  boolean createNamespace;

  @Option(
      names = "--members",
      paramLabel = "NAME",
      split = ",",
      hideParamSyntax = true,
      description = "Places it on these members only, such as east,west.")
  List<String> members = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "LABELS",
      description = "Places it on the members with these labels only, such as env=prod,region!=eu.")
  @Nullable String selector;

  @Option(names = "--all-members", description = "Undoes an earlier --members or --selector.")
  boolean allMembers;

  @Option(
      names = "--cascade",
      negatable = true,
      description =
          "From now on, pruning and removal also delete the Namespaces, CRDs, volumes and claims that Lull created, with all that is in them.")
  @Nullable Boolean cascade;

  @Option(
      names = "--cluster-scoped",
      paramLabel = "KIND",
      split = ",",
      hideParamSyntax = true,
      description = "A kind without namespaces that no cluster serves yet. May be repeated.")
  List<String> clusterScoped = new ArrayList<>();

  /** Whether any of the flags was given. */
  boolean isUsed() {
    return createNamespace
        || allMembers
        || selector != null
        || cascade != null
        || !members.isEmpty()
        || !clusterScoped.isEmpty();
  }

  /** Reads the files. */
  BundleRequest request(String name, List<String> files, String namespace, Console console)
      throws IOException {
    Optional<MemberChoice> choice = choice();
    List<BundleRequest.Document> documents =
        new ManifestReader(console.in(), warning -> console.warn("%s", warning))
            .read(files).stream()
                .map(manifest -> new BundleRequest.Document(manifest.where(), manifest.object()))
                .toList();
    return new BundleRequest(
        name,
        documents,
        namespace,
        createNamespace,
        Set.copyOf(clusterScoped),
        choice,
        Optional.ofNullable(cascade));
  }

  private Optional<MemberChoice> choice() {
    boolean narrowed = selector != null || !members.isEmpty();
    checkArgument(
        !(allMembers && narrowed), "--all-members goes with neither --members nor --selector");
    return allMembers || narrowed
        ? Optional.of(
            new MemberChoice(
                members.stream().map(String::strip).toList(),
                selector == null ? LabelSelector.EVERYTHING : LabelSelectors.parse(selector)))
        : Optional.empty();
  }
}
