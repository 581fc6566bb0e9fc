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

  <artifactId>simmer-sdk-api</artifactId>
  <description>Everything that the author of a Simmer plugin sees.</description>

  <properties>
    <simmer.module>dev.simmer.sdk</simmer.module>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.pf4j</groupId>
      <artifactId>pf4j</artifactId>
    </dependency>
  </dependencies>
</project>
