<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-bom</artifactId>
  <packaging>pom</packaging>
  <name>Lull BOM</name>
  <description>Keeps Lull's libraries at one version.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-transport</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-backend-official</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-backend-fabric8</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-server</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-maven-plugin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-quarkus</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-controllers</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.lull</groupId>
        <artifactId>lull-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <!-- Published without its parent, whose choice of other libraries is no importer's concern. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.8.0</version>
        <configuration>
          <flattenMode>bom</flattenMode>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <pomElements>
            <dependencies>remove</dependencies>
            <properties>remove</properties>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
