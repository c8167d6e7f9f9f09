package dev.lull.spring;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.spi.Backend;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.util.ClassUtils;

/** Finds the application's own Kubernetes client. Either client's library may be absent. */
final class ClientBeans {
  private static final Map<String, String> TYPE_BY_BACKEND =
      new TreeMap<>(
          Map.of(
              "fabric8", "io.fabric8.kubernetes.client.KubernetesClient",
              "official", "io.kubernetes.client.openapi.ApiClient"));
  private static final String OR_IGNORE =
      "or set lull.use-client-bean=false to give Lull a connection of its own";

  /** In Spring's order of preference. */
  private enum Rank {
    PRIMARY,
    PLAIN,
    FALLBACK,
    ONLY_BY_QUALIFIER
  }

  private record Candidate(String bean, String backend, Rank rank) {}

  private ClientBeans() {}

  /** The client to use. It never guesses, since a wrong guess writes to the wrong cluster. */
  static Optional<Object> choose(ConfigurableListableBeanFactory beans, LullProperties properties) {
    List<Candidate> all = properties.useClientBean() ? candidates(beans) : List.of();
    if (all.isEmpty()) {
      return Optional.empty();
    }
    checkArgument(
        !properties.namesACluster(),
        "lull.kubeconfig or lull.context is set, but so is the client bean %s. Remove the property,"
            + " %s",
        names(all),
        OR_IGNORE);
    String backend = properties.backend();
    List<Candidate> fitting =
        all.stream().filter(each -> backend.isEmpty() || each.backend().equals(backend)).toList();
    checkArgument(
        !fitting.isEmpty(),
        "lull.backend is '%s', which cannot use the client bean %s. Remove the property, %s",
        backend,
        names(all),
        OR_IGNORE);
    Rank top = fitting.stream().map(Candidate::rank).sorted().findFirst().orElseThrow();
    List<Candidate> best = fitting.stream().filter(each -> each.rank() == top).toList();
    checkArgument(
        best.size() == 1,
        "There are several client beans, %s. Mark one @Primary, %s",
        names(best),
        OR_IGNORE);
    Object client = beans.getBean(best.get(0).bean());
    checkArgument(
        ServiceLoader.load(Backend.class, Backend.class.getClassLoader()).stream()
            .anyMatch(provider -> provider.get().accepts(client)),
        "No backend can use the client bean %s. Add lull-backend-%s, %s",
        names(best),
        best.get(0).backend(),
        OR_IGNORE);
    return Optional.of(client);
  }

  private static List<Candidate> candidates(ConfigurableListableBeanFactory beans) {
    ClassLoader loader = beans.getBeanClassLoader();
    List<Candidate> candidates = new ArrayList<>();
    TYPE_BY_BACKEND.forEach(
        (backend, typeName) -> {
          if (ClassUtils.isPresent(typeName, loader)) {
            Class<?> type = ClassUtils.resolveClassName(typeName, loader);
            for (String bean : BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type)) {
              candidates.add(new Candidate(bean, backend, rank(beans, bean)));
            }
          }
        });
    candidates.removeIf(each -> each.rank() == Rank.ONLY_BY_QUALIFIER);
    return candidates;
  }

  private static Rank rank(ConfigurableListableBeanFactory beans, String bean) {
    BeanDefinition definition;
    try {
      definition = beans.getMergedBeanDefinition(bean);
    } catch (NoSuchBeanDefinitionException registeredAsAnInstance) {
      return Rank.PLAIN;
    }
    if (!definition.isAutowireCandidate()
        || (definition instanceof AbstractBeanDefinition full && !full.isDefaultCandidate())) {
      return Rank.ONLY_BY_QUALIFIER;
    }
    if (definition.isPrimary()) {
      return Rank.PRIMARY;
    }
    return definition.isFallback() ? Rank.FALLBACK : Rank.PLAIN;
  }

  private static List<String> names(List<Candidate> candidates) {
    return candidates.stream().map(Candidate::bean).toList();
  }
}
