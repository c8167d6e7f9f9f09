<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-controllers</artifactId>
  <name>Lull controllers</name>
  <description>The fleet, discovery and identity controllers.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-core</artifactId>
    </dependency>
    <dependency>
      <!-- JSON Patch over Jackson. It is no part of the fabric8 client, and does not need it. -->
      <groupId>io.fabric8</groupId>
      <artifactId>zjsonpatch</artifactId>
    </dependency>
    <dependency>
      <!-- Serves the identity controller's token endpoint. -->
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>12.1.15</version>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-official</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-fabric8</artifactId>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-httpclient-vertx-5</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <!-- As in the agent. -->
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-okhttp</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The other modules wait for this one, whose tests spend much time waiting for servers. -->
          <forkCount>2</forkCount>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
