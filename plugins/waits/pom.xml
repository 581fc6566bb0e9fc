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

  <artifactId>simmer-waits-plugin</artifactId>
  <description>Tools that wait for a time or for a URL, without a thread.</description>

  <properties>
    <simmer.module>dev.simmer.waits</simmer.module>
    <simmer.plugin.id>waits</simmer.plugin.id>
    <simmer.unreleased>true</simmer.unreleased>
  </properties>
</project>
