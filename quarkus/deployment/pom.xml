<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-quarkus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-quarkus-deployment</artifactId>
  <name>Lull for Quarkus: build steps</name>
  <description>What Quarkus runs while it builds an application that has lull-quarkus.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-quarkus</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-arc-deployment</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-junit-internal</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- In dev mode, a request causes the restart. -->
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-vertx-http-deployment</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-fabric8</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skip>${skipAugmentations}</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
