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

  <artifactId>simmer-adapter-contract</artifactId>
  <description>The tests that every adapter inherits, and must pass against the fake provider.</description>

  <properties>
    <simmer.module>dev.simmer.fakeprovider.contract</simmer.module>
    <simmer.unpublished>true</simmer.unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-fake-provider</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.simmer</groupId>
      <artifactId>simmer-dialogue</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
