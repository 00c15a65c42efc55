import type { Api, Libraries } from "../../../core/model/library.js";
import { all, check, giving, HARMLESS, leadsTo } from "./meanings.js";

/** The test beds of Angular and its kin. They build the objects that they are asked for, and check nothing. */

/** `HttpTestingController` fails when the request that it is asked for was not made. */
export const ANGULAR_METHODS: Api = all("expectOne expectNone", check("satisfies", { expected: 0 }));

const MODULES = `@angular/core/testing @angular/common/testing @angular/common/http/testing @angular/router/testing
  @ngrx/store/testing @ngrx/effects/testing @nestjs/testing`;

export const ANGULAR: Libraries = {
  modules: all(MODULES, "angular"),
  apis: {
    angular: { ...all("fakeAsync waitForAsync async", giving("draining")), inject: HARMLESS, "*": leadsTo("plain") },
  },
};
