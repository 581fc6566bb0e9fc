<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>simmer-plugin-parent</artifactId>
  <packaging>pom</packaging>
  <description>What the bundled plugins share: the pf4j manifest and the host's libraries.</description>

  <properties>
    <simmer.plugin.reloadable>true</simmer.plugin.reloadable>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-sdk-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.pf4j</groupId>
      <artifactId>pf4j</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Writes META-INF/extensions.idx, without which pf4j finds no extension. -->
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.pf4j</groupId>
              <artifactId>pf4j</artifactId>
              <version>${pf4j.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Plugin-Id>${simmer.plugin.id}</Plugin-Id>
              <Plugin-Version>${project.version}</Plugin-Version>
              <Plugin-Requires>&gt;=${project.version}</Plugin-Requires>
              <Plugin-Description>${project.description}</Plugin-Description>
              <Simmer-Reloadable>${simmer.plugin.reloadable}</Simmer-Reloadable>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Active in each plugin, and not in this parent, which has no jar to lay out. -->
      <id>bundle</id>
      <activation>
        <file>
          <exists>src/main</exists>
        </file>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-assembly-plugin</artifactId>
            <configuration>
              <descriptors>${simmer.root}/plugins/folder.xml</descriptors>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
