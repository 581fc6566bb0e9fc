<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-plugin-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>simmer-sandbox-plugin</artifactId>
  <description>Confines commands to their workspace, with bubblewrap.</description>

  <properties>
    <simmer.module>dev.simmer.sandbox</simmer.module>
    <simmer.plugin.id>sandbox</simmer.plugin.id>
    <!-- The plugin keeps each session's holder running across a reload. -->
    <simmer.plugin.reloadable>false</simmer.plugin.reloadable>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-terminal-plugin</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-task-plugin</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-store</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
