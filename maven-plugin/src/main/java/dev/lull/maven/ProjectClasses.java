package dev.lull.maven;

import static dev.lull.maven.BuildFailure.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.Resources;
import dev.lull.Controller;
import dev.lull.Manager;
import dev.lull.crd.Crd;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The project's own classes. None is initialized by being looked at. */
record ProjectClasses(List<Class<?>> all) {
  /** By name, since a project need not have lull-server. */
  static final String OPERATOR = "dev.lull.server.Operator";

  private static final List<String> ENTRY_TYPES =
      List.of(OPERATOR, Manager.Builder.class.getName());

  /** Those in a folder on the classpath that have to do with Lull. */
  static ProjectClasses in(Path folder) throws IOException {
    List<Class<?>> classes = new ArrayList<>();
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).sorted().toList()) {
        String name =
            folder
                .relativize(file)
                .toString()
                .replaceFirst("\\.class$", "")
                .replace(File.separatorChar, '.');
        if (!name.contains("-")) { // Not module-info, package-info or META-INF.
          if (new String(Files.readAllBytes(file), ISO_8859_1).contains("dev/lull/")) {
            classes.add(load(name));
          } else {
            inheritedController(name).ifPresent(classes::add);
          }
        }
      }
    }
    return new ProjectClasses(classes);
  }

  private static Optional<Class<?>> inheritedController(String name) {
    try {
      return Optional.<Class<?>>of(load(name)).filter(Controller.class::isAssignableFrom);
    } catch (LinkageError e) {
      return Optional.empty(); // It extends something that is absent, so it cannot run either.
    }
  }

  static Class<?> load(String name) {
    try {
      return Class.forName(name, false, ProjectClasses.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new BuildFailure(
          "The project has no class %s. Give its full name, with $ before a nested class", name);
    }
  }

  List<Class<?>> crds() {
    return all.stream().filter(type -> type.isAnnotationPresent(Crd.class)).toList();
  }

  List<Class<?>> controllers() {
    return all.stream()
        .filter(Controller.class::isAssignableFrom)
        .filter(type -> !Modifier.isAbstract(type.getModifiers()))
        .toList();
  }

  /** The classes with a ManagerCustomizer that may set what rights depend on. */
  List<String> customizersOfRights() throws IOException {
    List<String> found = new ArrayList<>();
    for (Class<?> type : all) {
      URL file = Resources.getResource(type, "/" + type.getName().replace('.', '/') + ".class");
      String constants = Resources.toString(file, ISO_8859_1);
      if (constants.contains("ManagerCustomizer")
          && Stream.of("namespaces", "leaderElection", "sharding").anyMatch(constants::contains)) {
        found.add(type.getName());
      }
    }
    return found;
  }

  /**
   * The static method that describes the application.
   *
   * @param stated {@code Class#method}, or empty to search
   */
  Optional<Method> entry(String stated) {
    if (!stated.isEmpty()) {
      String[] parts = stated.split("#", 2);
      List<Method> found =
          entries(load(parts[0]))
              .filter(method -> parts.length == 1 || method.getName().equals(parts[1]))
              .toList();
      check(
          found.size() == 1,
          "<operator> is %s, but must name one static method with no parameters that returns an"
              + " Operator or a Manager.Builder, as com.example.Main#operator",
          stated);
      return Optional.of(found.get(0));
    }
    for (String returned : ENTRY_TYPES) {
      List<Method> found =
          all.stream()
              .flatMap(ProjectClasses::entries)
              .filter(method -> method.getReturnType().getName().equals(returned))
              .toList();
      check(
          found.size() <= 1,
          "Several methods could describe the operator. Set <operator> to one of %s",
          found.stream().map(ProjectClasses::nameOf).sorted().toList());
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  private static Stream<Method> entries(Class<?> type) {
    return Arrays.stream(type.getDeclaredMethods())
        .filter(method -> Modifier.isStatic(method.getModifiers()) && !method.isSynthetic())
        .filter(method -> method.getParameterCount() == 0)
        .filter(method -> ENTRY_TYPES.contains(method.getReturnType().getName()));
  }

  static String nameOf(Method method) {
    return method.getDeclaringClass().getName() + "#" + method.getName();
  }
}
