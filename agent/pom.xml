<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.lull</groupId>
    <artifactId>lull-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lull-agent</artifactId>
  <name>Lull agent</name>
  <description>The runnable jar: command line, HTTP endpoints and assembly.</description>

  <dependencies>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-controllers</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-official</artifactId>
      <!-- For client-java's own kubeconfig loader, file copy and protobuf, which Lull never calls. -->
      <exclusions>
        <exclusion>
          <groupId>org.bouncycastle</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.bitbucket.b_c</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>commons-io</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>commons-codec</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.protobuf</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>io.kubernetes</groupId>
          <artifactId>client-java-proto</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.lull</groupId>
      <artifactId>lull-backend-fabric8</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.inject</groupId>
      <artifactId>guice</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <!-- YAML 1.1, as kubectl reads it, with anchors and line numbers. -->
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.6</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>compile</scope>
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
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/lull-agent.jar</outputFile>
              <artifactSet>
                <!-- The controllers use records, so they need none of fabric8's model classes. -->
                <excludes>
                  <exclude>io.fabric8:kubernetes-model-admissionregistration</exclude>
                  <exclude>io.fabric8:kubernetes-model-apiextensions</exclude>
                  <exclude>io.fabric8:kubernetes-model-apps</exclude>
                  <exclude>io.fabric8:kubernetes-model-autoscaling</exclude>
                  <exclude>io.fabric8:kubernetes-model-batch</exclude>
                  <exclude>io.fabric8:kubernetes-model-certificates</exclude>
                  <exclude>io.fabric8:kubernetes-model-coordination</exclude>
                  <exclude>io.fabric8:kubernetes-model-discovery</exclude>
                  <exclude>io.fabric8:kubernetes-model-events</exclude>
                  <exclude>io.fabric8:kubernetes-model-extensions</exclude>
                  <exclude>io.fabric8:kubernetes-model-flowcontrol</exclude>
                  <exclude>io.fabric8:kubernetes-model-gatewayapi</exclude>
                  <exclude>io.fabric8:kubernetes-model-metrics</exclude>
                  <exclude>io.fabric8:kubernetes-model-networking</exclude>
                  <exclude>io.fabric8:kubernetes-model-node</exclude>
                  <exclude>io.fabric8:kubernetes-model-policy</exclude>
                  <exclude>io.fabric8:kubernetes-model-rbac</exclude>
                  <exclude>io.fabric8:kubernetes-model-resource</exclude>
                  <exclude>io.fabric8:kubernetes-model-scheduling</exclude>
                  <exclude>io.fabric8:kubernetes-model-storageclass</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/jandex.idx</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>io.kubernetes:client-java-api</artifact>
                  <excludes>
                    <exclude>io/kubernetes/client/openapi/apis/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer" />
                <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                  <addHeader>false</addHeader>
                  <projectName>Lull</projectName>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.lull.agent.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- docs/install.md says how to build the image. -->
        <groupId>com.google.cloud.tools</groupId>
        <artifactId>jib-maven-plugin</artifactId>
        <configuration>
          <skip>false</skip>
          <!-- The version is read from the jar's manifest. -->
          <containerizingMode>packaged</containerizingMode>
          <from>
            <image>eclipse-temurin:25-jre</image>
          </from>
          <to>
            <image>lull-agent:${project.version}</image>
          </to>
          <container>
            <mainClass>dev.lull.agent.Main</mainClass>
            <user>65532:65532</user>
            <jvmFlags>
              <jvmFlag>-XX:MaxRAMPercentage=60</jvmFlag>
              <jvmFlag>-XX:+ExitOnOutOfMemoryError</jvmFlag>
            </jvmFlags>
          </container>
        </configuration>
      </plugin>
      <plugin>
        <!-- Tests named *IT need clusters or the jar, so they run after it is built. -->
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
