<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-quarkus-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-quarkus</artifactId>
  <name>Lull for Quarkus</name>
  <description>Runs the controllers among a Quarkus application's beans.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-core</artifactId>
    </dependency>
    <dependency>
      <!-- Named so that it wins over fabric8 7's, which is too old for Jackson 3's YAML. -->
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>io.quarkus</groupId>
      <artifactId>quarkus-arc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.microprofile.health</groupId>
      <artifactId>microprofile-health-api</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-official</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Outside an application, SmallRye Config implements a mapping with it. -->
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
