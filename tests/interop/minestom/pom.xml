<?xml version="1.0" encoding="UTF-8"?>
<!-- Only lists the jars, for install.py to copy. Java runs the harness from its source. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>mcbody</groupId>
  <artifactId>minestom-harness</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>net.minestom</groupId>
      <artifactId>minestom</artifactId>
      <version>${minestom.release}</version>
    </dependency>
    <!-- Sends Minestom's warnings, such as bytes left unread, to java.util.logging. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
      <version>2.0.17</version>
    </dependency>
  </dependencies>
</project>
