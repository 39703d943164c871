import { Cell } from "./cell";
import { ANSWER_NEEDED, type Context, type Failure } from "./contract";
import type { Question } from "./model";

/** The person turned a question down, which needs no error message. */
export class Declined extends Error {}

export interface Asking {
  question: Question;
  settle(proceed: boolean): void;
  /** The overview has shown it as open. */
  wasListed?: boolean;
}

/** Calls to the service. Only an answered question repeats one: a failure never does. */
export class Gateway {
  readonly asking = new Cell<Asking[]>([]);

  constructor(readonly context: Context) {}

  async call<T>(method: string, parameters: object = {}, directory?: string): Promise<T> {
    const answers: string[] = [];
    for (;;) {
      try {
        return (await this.context.call(method, parameters, { answers, directory })) as T;
      } catch (error) {
        const { code, data } = error as Failure;
        if (code !== ANSWER_NEEDED) throw error;
        answers.push(await this.ask(data as Question));
      }
    }
  }

  private ask(question: Question): Promise<string> {
    return new Promise((resolve, reject) => {
      const settle = (proceed: boolean) => {
        this.asking.set(this.asking.value.filter((each) => each.settle !== settle));
        proceed ? resolve(question.id) : reject(new Declined());
      };
      this.asking.set([...this.asking.value, { question, settle }]);
    });
  }
}
