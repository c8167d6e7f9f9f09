<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-quarkus-parent</artifactId>
  <packaging>pom</packaging>
  <name>Lull for Quarkus: parent</name>

  <modules>
    <module>runtime</module>
    <module>deployment</module>
    <module>../examples/quarkus</module>
  </modules>

  <properties>
    <quarkus.version>3.33.2</quarkus.version>
    <!-- Tests that build an application run under -Plong. A tag would not stop QuarkusTest from building it. -->
    <skipAugmentations>true</skipAugmentations>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- It takes precedence over the BOMs that the parent imports. -->
        <groupId>io.quarkus</groupId>
        <artifactId>quarkus-bom</artifactId>
        <version>${quarkus.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <!-- The BOM's own versions. The parent names others directly, which would win. -->
      <dependency>
        <groupId>com.google.guava</groupId>
        <artifactId>guava</artifactId>
        <version>33.5.0-jre</version>
      </dependency>
      <dependency>
        <groupId>org.slf4j</groupId>
        <artifactId>slf4j-api</artifactId>
        <version>2.0.17</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-surefire-plugin</artifactId>
          <configuration>
            <!-- Quarkus logs through its own provider. -->
            <classpathDependencyExcludes>ch.qos.logback:*</classpathDependencyExcludes>
            <!-- Without the parent's -Dlull.bothBackends, which is no property of the extension. -->
            <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
            <systemPropertyVariables>
              <java.util.logging.manager>org.jboss.logmanager.LogManager</java.util.logging.manager>
              <maven.home>${maven.home}</maven.home>
              <quarkus.analytics.disabled>true</quarkus.analytics.disabled>
              <quarkus.devservices.enabled>false</quarkus.devservices.enabled>
            </systemPropertyVariables>
            <environmentVariables>
              <!-- No test may find a real cluster. -->
              <KUBECONFIG>${project.build.directory}/no-kubeconfig</KUBECONFIG>
            </environmentVariables>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <skipAugmentations>false</skipAugmentations>
      </properties>
    </profile>
  </profiles>
</project>
