<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>simmer-ai-ttl-js</artifactId>
  <description>The cache rules as an ES module, built in target/esm.</description>

  <properties>
    <simmer.module>dev.simmer.ttl.js</simmer.module>
    <simmer.unpublished>true</simmer.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-ai-ttl</artifactId>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-classlib</artifactId>
      <version>${teavm.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.teavm</groupId>
      <artifactId>teavm-jso</artifactId>
      <version>${teavm.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/js</directory>
        <targetPath>${project.build.directory}/esm</targetPath>
        <filtering>true</filtering>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <groupId>org.teavm</groupId>
        <artifactId>teavm-maven-plugin</artifactId>
        <version>${teavm.version}</version>
        <executions>
          <execution>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <mainClass>dev.simmer.ttl.js.Exports</mainClass>
              <jsModuleType>ES2015</jsModuleType>
              <minifying>true</minifying>
              <optimizationLevel>ADVANCED</optimizationLevel>
              <targetDirectory>${project.build.directory}/esm</targetDirectory>
              <targetFileName>rules.js</targetFileName>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
