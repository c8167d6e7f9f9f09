<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>lull-example-spring-boot-3</artifactId>
  <name>Lull example: Spring Boot 3.5</name>
  <description>A controller on both backends, with the library versions of Spring Boot 3.5.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <spring-boot.version>3.5.16</spring-boot.version>
    <boot3.excludedGroups>long,api-server</boot3.excludedGroups>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <!-- It takes precedence over the BOMs that the parent imports. -->
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${spring-boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <!-- The BOM's own version. The parent names another directly, which would win. -->
        <groupId>ch.qos.logback</groupId>
        <artifactId>logback-classic</artifactId>
        <version>1.5.34</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-spring-boot-starter</artifactId>
    </dependency>
    <!-- These two are optional. They serve the probes and the metrics. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
    </dependency>
    <!-- An application needs one backend. -->
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-official</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-fabric8</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-server</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework</groupId>
      <artifactId>spring-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>../src/main/java</sourceDirectory>
    <testSourceDirectory>../src/test/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>../src/main/resources</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <!-- The Boot 4 build lints these sources. -->
        <configuration combine.self="override" />
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration combine.self="override" />
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The default build starts an API server only for Boot 4. -->
          <excludedGroups>${boot3.excludedGroups}</excludedGroups>
          <environmentVariables>
            <!-- No test may find a real cluster. -->
            <KUBECONFIG>${project.build.directory}/no-kubeconfig</KUBECONFIG>
          </environmentVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <boot3.excludedGroups />
      </properties>
    </profile>
  </profiles>
</project>
