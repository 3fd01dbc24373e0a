abg.registerContent("main");
