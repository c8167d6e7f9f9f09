<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-examples</artifactId>
  <name>Lull examples</name>
  <description>Compiles the code in the docs, and builds operator/ as a user would, with each backend alone.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
    <skipTests>false</skipTests>
    <skipSecondBackend>true</skipSecondBackend>
  </properties>

  <dependencies>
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
      <artifactId>lull-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-server</artifactId>
    </dependency>
    <dependency>
      <!-- So that it is installed for the builds below. -->
      <groupId>dev.lull</groupId>
      <artifactId>lull-maven-plugin</artifactId>
      <version>${project.version}</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- The operator is compiled here too, so that the checks cover it and its own POM stays plain. -->
    <sourceDirectory>operator/src/main/java</sourceDirectory>
    <plugins>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>src/**/*.java</include>
              <include>operator/src/**/*.java</include>
              <include>tutorial/src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/src/test/java</root>
                <root>${project.basedir}/operator/src/test/java</root>
                <root>${project.basedir}/tutorial/src/main/java</root>
                <root>${project.basedir}/tutorial/src/test/java</root>
              </compileSourceRoots>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The operator's tests run in its own builds, below. -->
          <excludes>
            <exclude>com/example/sites/**</exclude>
          </excludes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-invoker-plugin</artifactId>
        <version>3.9.1</version>
        <configuration>
          <skipInstallation>${skipTests}</skipInstallation>
          <skipInvocation>${skipTests}</skipInvocation>
          <localRepositoryPath>${project.build.directory}/repository</localRepositoryPath>
          <settingsFile>src/invoker/settings.xml</settingsFile>
          <mergeUserSettings>true</mergeUserSettings>
          <projectsDirectory>${project.basedir}</projectsDirectory>
          <pomIncludes>
            <pomInclude>operator/pom.xml</pomInclude>
          </pomIncludes>
          <goals>
            <goal>verify</goal>
          </goals>
          <mavenOpts>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</mavenOpts>
          <streamLogsOnFailures>true</streamLogsOnFailures>
          <failIfNoProjects>true</failIfNoProjects>
          <properties>
            <lull.version>${project.version}</lull.version>
            <aether.offline.protocols>file</aether.offline.protocols>
          </properties>
        </configuration>
        <executions>
          <execution>
            <id>install</id>
            <goals>
              <goal>install</goal>
            </goals>
          </execution>
          <execution>
            <id>fabric8</id>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <cloneProjectsTo>${project.build.directory}/fabric8</cloneProjectsTo>
              <properties>
                <lull.backend>fabric8</lull.backend>
              </properties>
            </configuration>
          </execution>
          <execution>
            <id>official</id>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <skipInvocation>${skipSecondBackend}</skipInvocation>
              <cloneProjectsTo>${project.build.directory}/official</cloneProjectsTo>
              <properties>
                <lull.backend>official</lull.backend>
              </properties>
              <pomIncludes combine.children="append">
                <pomInclude>tutorial/pom.xml</pomInclude>
              </pomIncludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>long</id>
      <properties>
        <skipSecondBackend>${skipTests}</skipSecondBackend>
      </properties>
    </profile>
  </profiles>
</project>
