// What the bridges' plain JavaScript finds around it, for the check that tsconfig.json sets up.

declare module "node:*";
declare const process: any;

interface Window {
  __ModuleLoader__: any;
  __HERMES_PLUGINS__: any;
  __HERMES_PLUGIN_SDK__: any;
}
