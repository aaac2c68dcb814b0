"""English words that learners use for each other. A bar ends a group, and `_` joins a phrase."""

DETERMINERS = (
    "a the | an the | a an | this the | this these | that those | some any | each every"
    " | his her | their its | my the | another an | all every | our the | your the"
)
PREPOSITIONS = (
    "in on at | to for | of for | of from | in into | with by | about of | to at | in of"
    " | during for | since from | between among | through by | over above | under below"
    " | as like | with to | on about | until by | after since"
)
PRONOUNS = (
    "he him | she her | they them | we us | it they | it he | he she | who which | who whom"
    " | what which | me myself | you yourself | something anything | someone anyone | it them"
)
CONJUNCTIONS = "and but | and or"
PARTICLES = "up out | off out | down off | up on"
NOUNS = (
    "job work | house home | trip travel journey | people person | time moment period | way road"
    " | place area space | problem trouble issue | city town | country nation land | story history"
    " | chance opportunity possibility | money cash | price cost | subject topic theme"
    " | lesson class course | student pupil | teacher professor | game match play | team group"
    " | company business firm | shop store | child kid | man boy | woman girl | world earth"
    " | food meal dish | sound noise voice | view sight | result effect | reason cause | kind type"
    " | part piece | number amount | aim goal purpose | mistake fault | custom habit | year age"
    " | day date | word term | name title | picture image photo | film video | book library"
    " | street road | floor ground | sea ocean | forest wood | weather climate | rule law"
    " | customer client | salary wage | advice tip | information news | test exam | end finish"
    " | room space | school college | family parent | friend partner | life living | level degree"
    " | state government | system method | question doubt | answer reply | power force"
    " | song music | idea thought"
)
VERBS = (
    "make do | say tell speak talk | see look watch | hear listen | learn study teach | go come"
    " | bring take carry | lend borrow | get take have | give offer | know meet | know learn"
    " | win earn gain | lose miss | keep hold stay | live stay | begin open | stop finish | put set"
    " | think believe feel | want like wish | hope expect wait | find discover | show present"
    " | use make | become get | be have | leave let | allow let | rise raise grow | spend pass"
    " | build create make | call name | ask demand | help assist | need require | play do | work do"
    " | include contain | happen pass | remember remind | reach arrive | move go | buy pay"
    " | change turn | try prove | choose take | run go | eat take | receive take"
)
ADJECTIVES = (
    "big large great | small little short | high tall big | good nice fine | many much"
    " | few little"
    " | old ancient | new young | last latest | other different | hard strong heavy | fast quick"
    " | funny fun | important main | real true | whole all | same equal | usual common normal"
    " | first early | long large | bad wrong | famous popular | easy simple | happy glad"
)
ADVERBS = (
    "very too so | also too | still yet already | ago before | here there | now actually"
    " | often always | only just | then after | never ever | really very | later after"
    " | almost nearly mostly | well fine | again back | however though | even still"
)
ACROSS_CLASSES = (
    "and with | and also | but however | because for | as so | not no | many lots_of | very such"
    " | than that | more over | when while | if when | that so | all whole | other else | a one"
    " | after then | or nor_even | about nearly | there it | by using | to until | from out"
    " | for because | some few | like how | which where | only alone | in inside | people they"
)
TENSES = (
    "is was | are were | has had | have had | does did | do did | will would | can could"
    " | may might | shall should"
)
AGREEING = "is are | was were | has have | does do | am is"
CONTRACTED = "n't not | 'll will | 're are | 've have | 'm am | 'd would"
