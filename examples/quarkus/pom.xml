<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-quarkus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../quarkus/pom.xml</relativePath>
  </parent>

  <artifactId>lull-example-quarkus</artifactId>
  <name>Lull example: Quarkus</name>
  <description>A controller on both backends, with the library versions of Quarkus.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <quarkus.analytics.disabled>true</quarkus.analytics.disabled>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-quarkus</artifactId>
    </dependency>
    <!-- An application needs one backend. -->
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-fabric8</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-official</artifactId>
    </dependency>
    <!-- Lull uses these three if they are there. -->
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-kubernetes-client</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-smallrye-health</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-junit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Only so that Lull's own build makes it first. An application leaves this out. -->
      <groupId>dev.lull</groupId>
      <artifactId>lull-quarkus-deployment</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-maven-plugin</artifactId>
        <version>${quarkus.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>build</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>${skipAugmentations}</skip>
          <systemPropertyVariables>
            <!-- Only in Lull's own build, where Quarkus would load the backends as reloadable modules, apart from core. -->
            <quarkus.test.flat-class-path>true</quarkus.test.flat-class-path>
          </systemPropertyVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- These tests start the packaged application, and need no Quarkus in their own JVM. -->
          <classpathDependencyExcludes>io.quarkus:*,org.jboss.slf4j:*,org.jboss.logmanager:*</classpathDependencyExcludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
