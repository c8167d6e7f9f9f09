package dev.lull.quarkus.deployment;

import io.quarkus.arc.deployment.AdditionalBeanBuildItem;
import io.quarkus.arc.deployment.UnremovableBeanBuildItem;
import io.quarkus.deployment.Capabilities;
import io.quarkus.deployment.Capability;
import io.quarkus.deployment.annotations.BuildStep;
import io.quarkus.deployment.builditem.FeatureBuildItem;
import org.jboss.jandex.DotName;

/** Adds Lull's beans to an application. */
public final class LullProcessor {
  /** For Quarkus. */
  public LullProcessor() {}

  @BuildStep
  FeatureBuildItem feature() {
    return new FeatureBuildItem("lull");
  }

  @BuildStep
  AdditionalBeanBuildItem beans(Capabilities capabilities) {
    AdditionalBeanBuildItem.Builder beans =
        AdditionalBeanBuildItem.builder().addBeanClass("dev.lull.quarkus.LullBeans");
    if (capabilities.isPresent(Capability.SMALLRYE_HEALTH)) {
      beans.addBeanClass("dev.lull.quarkus.LullReadiness");
    }
    return beans.setUnremovable().build();
  }

  /** They are looked up by name at run time, which Quarkus cannot see. */
  @BuildStep
  UnremovableBeanBuildItem clients() {
    return UnremovableBeanBuildItem.beanTypes(
        DotName.createSimple("io.fabric8.kubernetes.client.KubernetesClient"),
        DotName.createSimple("io.kubernetes.client.openapi.ApiClient"));
  }
}
