package dev.lull.maven;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;
import org.apache.maven.project.MavenProject;
import org.apache.maven.toolchain.Toolchain;
import org.apache.maven.toolchain.ToolchainManager;

/**
 * Writes {@code crds.yaml} from the project's {@code @Crd} records, and {@code install.yaml} with
 * all that a cluster needs to run its operator.
 */
@Mojo(
    name = "manifests",
    defaultPhase = LifecyclePhase.PROCESS_CLASSES,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the fields.
public final class ManifestsMojo extends AbstractMojo {
  private static final String PATCHES = "src/main/lull/patches.yaml";

  /** The operator's container image. By default the artifact's id and version. */
  @Parameter(property = "lull.image", defaultValue = "${project.artifactId}:${project.version}")
  private String image;

  /** Where the operator runs. By default the namespace that its code names, or else its name. */
  @Parameter(property = "lull.namespace")
  private String namespace;

  /** Whether the manifests hold that Namespace. */
  @Parameter(property = "lull.createNamespace", defaultValue = "true")
  private boolean createNamespace;

  /** The namespaces that the operator watches and has rights in. By default all. */
  @Parameter(property = "lull.watchNamespaces")
  private List<String> watchNamespaces = List.of();

  /** How many Pods run. */
  @Parameter(property = "lull.replicas", defaultValue = "1")
  private int replicas;

  /** Variables for the container. The project's code sees them while its rights are derived. */
  @Parameter private Map<String, String> env = Map.of();

  /** A file of changes to the generated objects. By default src/main/lull/patches.yaml, if any. */
  @Parameter(property = "lull.patches")
  private File patches;

  /** The static method that describes the operator, as Class#method. Needed if several could. */
  @Parameter(property = "lull.operator")
  private String operator;

  /** The name of the objects, for an application that has no Operator to give one. */
  @Parameter(property = "lull.name", defaultValue = "${project.artifactId}")
  private String name;

  /** More {@code @Crd} records, from dependencies. */
  @Parameter private List<String> crds = List.of();

  /** In a Spring Boot or Quarkus application, the controller classes that are no beans. */
  @Parameter private List<String> ignoredControllers = List.of();

  /** Where the files go. */
  @Parameter(
      property = "lull.outputDirectory",
      defaultValue = "${project.build.directory}/manifests")
  private File outputDirectory;

  /** Whether to do nothing. */
  @Parameter(property = "lull.skip", defaultValue = "false")
  private boolean skip;

  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true, required = true)
  private MavenSession session;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  private MojoExecution execution;

  private final ToolchainManager toolchains;

  /** For Maven. */
  @Inject
  public ManifestsMojo(ToolchainManager toolchains) {
    this.toolchains = toolchains;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    if (skip || project.getPackaging().equals("pom")) {
      getLog().info("Skipped");
      return;
    }
    if (patches != null && !patches.isFile()) {
      throw new MojoFailureException("<patches> is " + patches + ", which is no file");
    }
    if (!new File(project.getBuild().getOutputDirectory()).isDirectory()) {
      throw new MojoFailureException("There are no classes. Run mvn compile lull:manifests");
    }
    Generator.Result result;
    try {
      Path work = Path.of(project.getBuild().getDirectory(), "lull", execution.getExecutionId());
      result = GeneratorProcess.run(java(), classpath(), settings(), work);
    } catch (IOException e) {
      throw new MojoExecutionException("Cannot run the generator", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("Interrupted", e);
    }
    if (!result.failure().isEmpty()) {
      throw new MojoFailureException(result.failure());
    }
    result.warnings().forEach(getLog()::warn);
    getLog().info("The manifests are in " + outputDirectory);
  }

  private Settings settings() {
    return new Settings(
        project.getBuild().getOutputDirectory(),
        outputDirectory.getPath(),
        (patches == null ? new File(project.getBasedir(), PATCHES) : patches).getPath(),
        Strings.nullToEmpty(operator),
        name,
        image,
        Strings.nullToEmpty(namespace),
        createNamespace,
        stripped(watchNamespaces),
        replicas,
        Maps.transformValues(env, Strings::nullToEmpty),
        stripped(crds),
        stripped(ignoredControllers));
  }

  /** Maven gives null for an empty element. */
  private static List<String> stripped(List<String> values) {
    return values.stream().map(it -> Strings.nullToEmpty(it).strip()).distinct().sorted().toList();
  }

  /** The project's comes first, so that its own Lull and Jackson are the ones described. */
  private List<String> classpath() {
    List<Artifact> artifacts = new ArrayList<>(project.getArtifacts());
    artifacts.addAll(execution.getMojoDescriptor().getPluginDescriptor().getArtifacts());
    List<String> entries = new ArrayList<>(List.of(project.getBuild().getOutputDirectory()));
    artifacts.stream()
        .filter(artifact -> artifact.getFile() != null)
        .filter(artifact -> !Artifact.SCOPE_TEST.equals(artifact.getScope()))
        .forEach(artifact -> entries.add(artifact.getFile().getPath()));
    return entries;
  }

  private String java() {
    Toolchain toolchain = toolchains.getToolchainFromBuildContext("jdk", session);
    String chosen = toolchain == null ? null : toolchain.findTool("java");
    return chosen != null
        ? chosen
        : Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }
}
