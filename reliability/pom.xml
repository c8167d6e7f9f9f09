<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-reliability</artifactId>
  <name>Lull reliability</name>
  <description>The chaos run, the soak and the hostile member, against the agent jar. Never published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- Has the jar built first, and puts nothing of it on the class path. -->
      <groupId>dev.lull</groupId>
      <artifactId>lull-agent</artifactId>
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
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <!-- The parent's profiles of these names skip every other test. -->
  <profiles>
    <profile>
      <id>chaos</id>
      <properties>
        <chaos.seeds>1-100</chaos.seeds>
        <excludedGroups />
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <skipTests>false</skipTests>
              <test>*ChaosIT</test>
              <!-- Both backends at once, each on clusters of its own. -->
              <forkCount>2</forkCount>
              <reuseForks>false</reuseForks>
              <systemPropertyVariables>
                <chaos.seeds>${chaos.seeds}</chaos.seeds>
                <!-- Longer than the agent's first wait after a refused write. -->
                <chaos.silence>6</chaos.silence>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>soak</id>
      <properties>
        <soak.minutes>60</soak.minutes>
        <excludedGroups />
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <configuration>
              <skipTests>false</skipTests>
              <test>*SoakIT</test>
              <!-- Both backends at once, each on clusters of its own. -->
              <forkCount>2</forkCount>
              <reuseForks>false</reuseForks>
              <systemPropertyVariables>
                <soak.minutes>${soak.minutes}</soak.minutes>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
