package dev.lull.quarkus;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.spi.Backend;
import io.quarkus.arc.Arc;
import io.quarkus.arc.ClientProxy;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Finds the application's own Kubernetes client. Either client's library may be absent. */
final class ClientBeans {
  private static final Map<String, String> TYPE_BY_BACKEND =
      new TreeMap<>(
          Map.of(
              "fabric8", "io.fabric8.kubernetes.client.KubernetesClient",
              "official", "io.kubernetes.client.openapi.ApiClient"));
  private static final String OR_IGNORE =
      "or set lull.use-client-bean=false to give Lull a connection of its own";

  /** A bean, and the backend that can use it. */
  record Candidate(String bean, String backend, Supplier<Object> client) {}

  private ClientBeans() {}

  /** The clients without a qualifier, less those that an alternative or another bean replaces. */
  static List<Candidate> find() {
    List<Candidate> candidates = new ArrayList<>();
    TYPE_BY_BACKEND.forEach(
        (backend, typeName) -> {
          Class<?> type;
          try {
            type = Class.forName(typeName, false, Thread.currentThread().getContextClassLoader());
          } catch (ClassNotFoundException absent) {
            return;
          }
          for (Instance.Handle<?> handle :
              Arc.container().select(type, Default.Literal.INSTANCE).handles()) {
            String bean = type.getSimpleName() + " of " + handle.getBean().getBeanClass().getName();
            candidates.add(new Candidate(bean, backend, () -> ClientProxy.unwrap(handle.get())));
          }
        });
    return candidates;
  }

  /** The client to use. It never guesses, since a wrong guess writes to the wrong cluster. */
  static Optional<Object> choose(List<Candidate> all, LullConfig config) {
    if (all.isEmpty() || !config.useClientBean()) {
      return Optional.empty();
    }
    checkArgument(
        config.kubeconfig().isEmpty() && config.context().isEmpty(),
        "lull.kubeconfig or lull.context is set, but so is the client bean %s. Remove the property,"
            + " %s",
        names(all),
        OR_IGNORE);
    String backend = config.backend().orElse("");
    List<Candidate> fitting =
        all.stream().filter(each -> backend.isEmpty() || each.backend().equals(backend)).toList();
    checkArgument(
        !fitting.isEmpty(),
        "lull.backend is '%s', which cannot use the client bean %s. Remove the property, %s",
        backend,
        names(all),
        OR_IGNORE);
    checkArgument(
        fitting.size() == 1,
        "There are several client beans, %s. Give all but one a qualifier, %s",
        names(fitting),
        OR_IGNORE);
    Object client = fitting.get(0).client().get();
    checkArgument(
        ServiceLoader.load(Backend.class, Backend.class.getClassLoader()).stream()
            .anyMatch(provider -> provider.get().accepts(client)),
        "No backend can use the client bean %s. Add lull-backend-%s, %s",
        names(fitting),
        fitting.get(0).backend(),
        OR_IGNORE);
    return Optional.of(client);
  }

  private static List<String> names(List<Candidate> candidates) {
    return candidates.stream().map(Candidate::bean).toList();
  }
}
