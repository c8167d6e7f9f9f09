package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.reflect.TypeToken;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.crd.Crd;
import dev.lull.internal.codec.Models;
import dev.lull.model.ApiKind;
import dev.lull.model.Json;
import dev.lull.model.Kind;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Writes a project's manifests. It runs in a JVM of its own, on the project's classpath. */
final class Generator {
  /** {@code kubectl apply} keeps a copy of an object in an annotation, which has this limit. */
  private static final int ANNOTATION_BYTES = 256 * 1024;

  /**
   * What the goal is told.
   *
   * @param failure empty on success
   */
  record Result(String failure, List<String> warnings) {}

  private final Settings settings;
  private final ProjectClasses classes;
  private final @Nullable Framework framework;
  private final List<String> warnings = new ArrayList<>();

  Generator(Settings settings, ProjectClasses classes, @Nullable Framework framework) {
    this.framework = framework;
    this.settings = settings;
    this.classes = classes;
  }

  /** Takes a file with the {@link Settings}, and one for the {@link Result}. */
  public static void main(String[] arguments) throws IOException {
    Result result;
    try {
      Settings settings = Json.MAPPER.readValue(Path.of(arguments[0]), Settings.class);
      ProjectClasses classes = ProjectClasses.in(Path.of(settings.classes()));
      result = new Result("", new Generator(settings, classes, Framework.detect()).run());
    } catch (BuildFailure e) {
      result = new Result(String.valueOf(e.getMessage()), List.of());
    } catch (IOException | RuntimeException | Error e) {
      result = new Result(Throwables.getStackTraceAsString(e), List.of());
    }
    Files.write(Path.of(arguments[1]), Json.MAPPER.writeValueAsBytes(result));
    System.exit(0); // The project's code may have started threads.
  }

  /** Writes the files, and returns the warnings. */
  List<String> run() throws IOException {
    checkSettings();
    Set<Class<?>> records = new LinkedHashSet<>(classes.crds());
    settings.crds().forEach(name -> records.add(ProjectClasses.load(name)));
    List<ObjectNode> generated = Crds.of(records);
    Method entry = classes.entry(settings.operator()).orElse(null);
    Install install = entry == null ? null : new Install(describe(entry), settings);
    List<ObjectNode> objects = install == null ? generated : install.objects(generated);
    Patches.read(Path.of(settings.patches())).applyTo(objects);

    List<ObjectNode> crds = ofKind(objects, Crds.KIND);
    crds.forEach(Crds::checkConversion);
    crds.forEach(this::warnIfLarge);
    classes.controllers().forEach(controller -> warnIfUndefined(controller, crds));
    if (install != null) {
      crds.forEach(crd -> Crds.checkStatus(crd, install.application().rules()));
      ObjectNode deployment = ofKind(objects, "Deployment").get(0);
      install.checkDeployment(deployment);
      if (deployment.findValue("readinessProbe") == null) {
        warnings.add(
            "The Deployment has no probes. Use an Operator, Actuator or SmallRye Health, or add your"
                + " own in a patch");
      }
    } else if (!classes.controllers().isEmpty()) {
      warnings.add(
          "There are controllers, but no install.yaml was written. For one, add a static method"
              + " with no parameters that returns an Operator or a Manager.Builder");
    } else if (crds.isEmpty()) {
      warnings.add("Nothing was written. Put @Crd on the records of the kinds that you define");
    }
    Output.write(Path.of(settings.output(), "crds.yaml"), crds);
    Output.write(Path.of(settings.output(), "install.yaml"), install == null ? List.of() : objects);
    return warnings;
  }

  private void checkSettings() {
    for (String name : settings.watchNamespaces()) {
      check(
          name.matches(Install.DNS_LABEL),
          "<watchNamespaces> holds '%s', which is no namespace's name. Leave it out to watch all",
          name);
    }
    check(
        !settings.env().containsKey(Settings.POD_NAMESPACE)
            && !settings.env().containsKey(Settings.WATCH_NAMESPACES),
        "Set <namespace> and <watchNamespaces> in place of their variables in <env>");
  }

  private Application describe(Method entry) throws IOException {
    try {
      entry.setAccessible(true);
      Object returned = entry.invoke(null);
      check(returned != null, "%s returned null", ProjectClasses.nameOf(entry));
      if (!(returned instanceof Manager.Builder builder)) {
        return OperatorApplication.of(requireNonNull(returned), settings);
      }
      return framework == null
          ? BuilderApplication.plain(builder, settings)
          : BuilderApplication.in(framework, builder, settings, classes);
    } catch (BuildFailure e) {
      throw e;
    } catch (ReflectiveOperationException | RuntimeException e) {
      throw new BuildFailure(
          "Cannot derive the rights from %s. It and each controller's declare() must work with no"
              + " cluster, and with only the variables in <env>.%n%s",
          ProjectClasses.nameOf(entry),
          Throwables.getStackTraceAsString(
              e instanceof InvocationTargetException thrown ? thrown.getTargetException() : e));
    }
  }

  /** Only a warning, since the kind may be somebody else's. */
  private void warnIfUndefined(Class<?> controller, List<ObjectNode> crds) {
    Class<?> type =
        TypeToken.of(controller).resolveType(Controller.class.getTypeParameters()[0]).getRawType();
    if (!type.isRecord() || !type.isAnnotationPresent(ApiKind.class)) {
      return;
    }
    Kind kind = Models.kindOf(type);
    boolean builtIn = !kind.group().contains(".") || kind.group().endsWith(".k8s.io");
    if (!builtIn && crds.stream().noneMatch(crd -> defines(crd, kind))) {
      warnings.add(
          "%s reconciles %s, but no CRD is generated for it. If the kind is yours, %s"
              .formatted(
                  controller.getName(),
                  kind,
                  type.isAnnotationPresent(Crd.class)
                      ? "list " + type.getName() + " in <crds>"
                      : "put @Crd on " + type.getName()));
    }
  }

  private static boolean defines(ObjectNode crd, Kind kind) {
    return crd.at("/spec/group").asString("").equals(kind.group())
        && crd.at("/spec/names/kind").asString("").equals(kind.name());
  }

  private void warnIfLarge(ObjectNode crd) {
    if (Json.MAPPER.writeValueAsBytes(crd).length >= ANNOTATION_BYTES) {
      warnings.add(Crds.nameOf(crd) + " is too large for kubectl apply without --server-side");
    }
  }

  private static List<ObjectNode> ofKind(List<ObjectNode> objects, String kind) {
    return objects.stream().filter(it -> it.path("kind").asString("").equals(kind)).toList();
  }
}
