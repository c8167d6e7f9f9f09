<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-backend-fabric8</artifactId>
  <name>Lull backend: fabric8</name>
  <description>The SPI over io.fabric8:kubernetes-client.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
    </dependency>
    <dependency>
      <groupId>com.squareup.okhttp3</groupId>
      <artifactId>okhttp-jvm</artifactId>
    </dependency>
    <!-- Optional, so that the application gets the HTTP implementation that it would without Lull. -->
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-vertx-5</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-okhttp</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <!-- Used only beside fabric8 7, which brings it. -->
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.21.2</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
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
          <!-- Other modules wait for this one, whose tests spend much time waiting for servers. -->
          <forkCount>2</forkCount>
        </configuration>
        <executions>
          <execution>
            <!-- The release that Quarkus sets. examples/quarkus runs it against a server. -->
            <id>fabric8-7</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <test>Fabric8CodecTest</test>
              <forkCount>1</forkCount>
              <reportNameSuffix>fabric8-7</reportNameSuffix>
              <classpathDependencyExcludes>io.fabric8:*</classpathDependencyExcludes>
              <additionalClasspathDependencies>
                <dependency>
                  <groupId>io.fabric8</groupId>
                  <artifactId>kubernetes-client-api</artifactId>
                  <version>7.5.2</version>
                  <!-- This module has its own versions of these. -->
                  <exclusions>
                    <exclusion>
                      <groupId>com.fasterxml.jackson.core</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                    <exclusion>
                      <groupId>org.slf4j</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                    <exclusion>
                      <groupId>org.snakeyaml</groupId>
                      <artifactId>*</artifactId>
                    </exclusion>
                  </exclusions>
                </dependency>
              </additionalClasspathDependencies>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
