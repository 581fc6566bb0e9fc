<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.simmer</groupId>
    <artifactId>simmer-plugin-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../plugins/pom.xml</relativePath>
  </parent>

  <artifactId>simmer-terminal-plugin</artifactId>
  <description>The bash and process tools.</description>

  <properties>
    <simmer.module>dev.simmer.terminal</simmer.module>
    <simmer.plugin.id>terminal</simmer.plugin.id>
    <!-- A class loader that has loaded native code is never collected. -->
    <simmer.plugin.reloadable>false</simmer.plugin.reloadable>
    <!-- The tests mostly wait for processes, so their classes run side by side. -->
    <forkCount>6</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.jetbrains.pty4j</groupId>
      <artifactId>pty4j</artifactId>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
    </dependency>
  </dependencies>
</project>
