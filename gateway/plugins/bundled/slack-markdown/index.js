abg.registerContent(".p-client_workspace__tabpanel:has(.p-view_contents--secondary)");
abg.registerContent(".p-view_contents--primary");
abg.registerContent(".p-workspace__primary_view");
