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

  <artifactId>simmer-bash-timeout-plugin</artifactId>
  <description>The timeout policy for bash, and its prompt section.</description>

  <properties>
    <simmer.module>dev.simmer.bashtimeout</simmer.module>
    <simmer.plugin.id>bash-timeout</simmer.plugin.id>
  </properties>
</project>
